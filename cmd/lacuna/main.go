// Command lacuna finds the facts that a knowledge base lacks. Flags come in and rows go out; the work is in package lacuna.
package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/signal"
	"time"

	"github.com/alecthomas/kong"

	"github.com/lacuna/lacuna"
	"github.com/lacuna/lacuna/entail"
)

type commands struct {
	Complete completeCommand `cmd:"" help:"List the likeliest missing facts."`
	Train    trainCommand    `cmd:"" help:"Learn a model and save it."`
	Update   updateCommand   `cmd:"" help:"Add facts, text or rules to a model, or retract facts."`
	Tune     tuneCommand     `cmd:"" help:"Search for the best settings, and save them for --config."`
	Predict  predictCommand  `cmd:"" help:"Rank the answers to one question."`
	Explain  explainCommand  `cmd:"" help:"Show the evidence for and against one fact."`
	Nearest  nearestCommand  `cmd:"" help:"List the phrases, paths and relations most like a relation or a phrase."`
	Score    scoreCommand    `cmd:"" help:"Judge each fact of a file."`
	Eval     evalCommand     `cmd:"" help:"Measure how well a model ranks test facts."`
	Audit    auditCommand    `cmd:"" help:"List the given facts that are most likely to be wrong."`
	Facts    factsCommand    `cmd:"" help:"Show the facts of files as they were understood."`
	Text     textCommand     `cmd:"" help:"Show the textual triples of a corpus."`
	Split    splitCommand    `cmd:"" help:"Divide facts into training, validation and test files."`
	Rules    rulesCommands   `cmd:"" help:"Mine, check and apply logic rules."`
	Prove    proveCommand    `cmd:"" help:"Say whether a sentence follows from others."`
	Parse    parseCommand    `cmd:"" help:"Give the derivation and the formula of a sentence."`
	Lexicon  lexiconCommands `cmd:"" help:"Query or build the knowledge of words that proofs borrow."`
	Export   exportCommand   `cmd:"" help:"Save a model's vectors or rules for other tools."`
	Serve    serveCommand    `cmd:"" help:"Answer over HTTP, with a web page to explore, review and prove."`
	Info     infoCommand     `cmd:"" help:"Show what a model holds."`
	Tactic   tacticCommand   `cmd:"" hidden:"" help:"Answer the abduction tactic on stdin and stdout. Coq runs this itself."`
	Stdio    stdioCommand    `cmd:"" hidden:"" help:"Answer the HTTP API on stdin and stdout. The Python package runs this itself."`

	Completion completionCommand `cmd:"" help:"Print a script that lets a shell complete commands and options."`
	Suggest    suggestCommand    `cmd:"" hidden:"" help:"List what may come next on a command line. That script runs this itself."`
	Version    kong.VersionFlag  `help:"Show the version and the commit."`
}

// The exit statuses other than success.
const (
	failed     = 1
	wrongUsage = 2
)

var started = time.Now()

func main() {
	paceCollector()
	os.Exit(run(os.Args[1:]))
}

func run(args []string) int {
	out := newConsole()
	defer out.endBar()

	parser := kong.Must(&commands{},
		kong.Name("lacuna"),
		kong.Description("Lacuna finds the facts that a knowledge base lacks. Start with: lacuna complete facts.csv"),
		kong.BindSingletonProvider(out.context), kong.Bind(out),
		kong.Vars{
			"knowledge": entail.DefaultKnowledge, "threshold": fmt.Sprint(entail.DefaultThreshold),
			"steps": fmt.Sprint(entail.DefaultSteps), "parses": fmt.Sprint(entail.DefaultParses), "version": describeVersion(),
		},
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
	)
	if len(args) == 0 {
		args = []string{"--help"}
		parser.Stdout, parser.Exit = os.Stderr, func(int) { os.Exit(wrongUsage) }
	} else if args[0] == "help" {
		args = append(args[1:], "--help")
	}
	command, err := parser.Parse(args)
	if err != nil {
		out.fail(err.Error() + " (see --help)")
		return wrongUsage
	}
	if err = out.join(command.Command()); err == nil {
		err = out.leave(command.Run())
	}
	if err == nil {
		return 0
	}
	out.fail(describe(err))
	if _, wrong := errors.AsType[*lacuna.OptionError](err); wrong {
		return wrongUsage
	}
	return failed
}

// interruptible lets training save itself on Ctrl-C. A second one, like any before this call, ends the program at once.
func interruptible(ctx context.Context) context.Context {
	ctx, stop := signal.NotifyContext(ctx, stopSignals...)
	context.AfterFunc(ctx, stop)
	return ctx
}

func describe(err error) string {
	if path, ok := errors.AsType[*fs.PathError](err); ok && path.Error() == err.Error() {
		return path.Path + ": " + path.Err.Error()
	}
	if err.Error() == context.Canceled.Error() {
		return "interrupted"
	}
	return err.Error()
}

func usage(message string) error { return &lacuna.OptionError{Message: message} }
