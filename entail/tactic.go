package entail

import (
	"io"

	"github.com/lacuna/lacuna/internal/coq"
)

// ServeTactic lends axioms to Coq's abduction tactic, whose plugin writes to in and reads from out, until in ends.
func ServeTactic(in io.Reader, out io.Writer) error {
	return coq.ServeTactic(in, out, func(name string) (Knowledge, error) { return OpenKnowledge(name, nil) })
}
