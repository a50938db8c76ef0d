package coq

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// Installed is an error that says what to do if there is no coqc.
func Installed() error {
	if _, err := exec.LookPath("coqc"); err != nil {
		return errors.New("coqc is not on the PATH; install Coq, as with: apt-get install coq")
	}
	return nil
}

// Verify runs coqc on a certificate, in a folder that is then removed.
func Verify(ctx context.Context, certificate string) error {
	folder, err := os.MkdirTemp("", "lacuna-coq-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	const name = "certificate.v"
	if err := os.WriteFile(filepath.Join(folder, name), []byte(certificate), 0o600); err != nil {
		return err
	}
	command := exec.CommandContext(ctx, "coqc", "-q", "-noglob", name)
	command.Dir = folder
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("coqc did not accept the proof (%w): %.500s", err, strings.Join(strings.Fields(string(output)), " "))
	}
	return nil
}
