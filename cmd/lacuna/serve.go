package main

import (
	"context"
	"fmt"
	"net"
	"os"
	"runtime/debug"
	"strconv"
	"strings"
	"time"

	"github.com/lacuna/lacuna/entail"
	"github.com/lacuna/lacuna/internal/server"
)

type serveCommand struct {
	Model     string            `arg:"" optional:"" help:"A saved model, which is loaded again when it is replaced. Without one, only parse and prove are served."`
	Host      string            `default:"127.0.0.1" placeholder:"ADDRESS" help:"The address to listen on (127.0.0.1). Any but this machine's loopback needs a token."`
	Port      uint16            `default:"8642" placeholder:"N" help:"The port (8642); 0 takes a free one."`
	Token     string            `env:"LACUNA_TOKEN" placeholder:"SECRET" help:"What each request must carry. Other users of this machine can see a flag, so prefer the variable or a file."`
	TokenFile *string           `placeholder:"FILE" help:"A file that holds the token."`
	Decisions string            `placeholder:"FILE" help:"Where the review's decisions are kept; by default MODEL.decisions."`
	Knowledge string            `default:"${knowledge}" placeholder:"SOURCE" help:"Where proofs borrow axioms, as for prove (${knowledge})."`
	Meaning   map[string]string `placeholder:"RELATION=MEANING" help:"What a relation of that model means, as for prove."`

	MaxBody     *int           `group:"Limits" placeholder:"BYTES" help:"The largest body of a request (1048576)."`
	MaxBatch    *int           `group:"Limits" placeholder:"N" help:"The most rows that a request may give or ask for (1000)."`
	MaxRequests *int           `group:"Limits" placeholder:"N" help:"The most requests under way at once (1024)."`
	Timeout     *time.Duration `group:"Limits" placeholder:"DURATION" help:"The most time for one request (1m)."`
	threadsFlag
}

func (c *serveCommand) Run(ctx context.Context, out *console) error {
	c.Host = strings.Trim(c.Host, "[]")
	opt, err := c.options(out)
	if err != nil {
		return err
	}
	// No request may start a download, as a phrase for a pretrained encoder would.
	if err := os.Setenv("HF_HUB_OFFLINE", "1"); err != nil {
		return err
	}
	s, err := server.New(opt)
	if err != nil {
		return err
	}
	defer s.Close()
	ctx = interruptible(ctx)
	listener, err := net.Listen("tcp", net.JoinHostPort(c.Host, strconv.Itoa(int(c.Port))))
	if err != nil {
		return fmt.Errorf("%w; choose another --host or --port", err)
	}
	// A server makes garbage all the time, and should not collect as often as main soon has it do.
	time.AfterFunc(time.Second, func() { debug.SetGCPercent(150) })
	out.note(fmt.Sprintf("serving at http://%s/", listener.Addr()))
	return s.Serve(ctx, listener)
}

func (c *serveCommand) options(out *console) (opt server.Options, err error) {
	opt = server.Options{
		Model: c.Model, Decisions: c.Decisions, Threads: int(c.Threads), Token: strings.TrimSpace(c.Token), Note: out.note,
		Prover: entail.Options{Knowledge: c.Knowledge, Meanings: c.Meaning},
		Limits: server.Limits{
			Body: int64(positive("max-body", c.MaxBody, &err)), Batch: positive("max-batch", c.MaxBatch, &err),
			Requests: positive("max-requests", c.MaxRequests, &err), Time: positive("timeout", c.Timeout, &err),
		},
	}
	if err == nil && c.TokenFile != nil {
		var text []byte
		text, err = os.ReadFile(*c.TokenFile)
		if opt.Token = strings.TrimSpace(strings.TrimPrefix(string(text), "\ufeff")); err == nil && opt.Token == "" {
			err = usage(*c.TokenFile + " is empty; write the token in it")
		}
	}
	const shortest = 16
	switch {
	case err != nil:
	case c.Model == "-":
		err = usage("a model cannot come from standard input; give its path")
	case c.Model == "" && c.Decisions != "":
		err = usage("--decisions needs a model to review")
	case opt.Token == "" && !server.IsLoopback(c.Host):
		err = usage(fmt.Sprintf("other machines could reach --host %q, so it needs a token; set LACUNA_TOKEN, or give --token-file", c.Host))
	case opt.Token != "" && (len(opt.Token) < shortest || strings.ContainsFunc(opt.Token, func(r rune) bool { return r <= ' ' || r > '~' })):
		err = usage(fmt.Sprintf("a token is %d or more ASCII characters with no space; openssl rand -hex 16 makes one", shortest))
	}
	return opt, err
}
