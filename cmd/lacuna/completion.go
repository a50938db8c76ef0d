package main

import (
	"embed"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

//go:embed completions/*
var completions embed.FS

type completionCommand struct {
	Shell string `arg:"" enum:"bash,zsh,fish" help:"bash, zsh or fish."`
}

func (c *completionCommand) Run() error {
	name := map[string]string{"bash": "lacuna.bash", "zsh": "_lacuna", "fish": "lacuna.fish"}[c.Shell]
	script, err := completions.ReadFile("completions/" + name)
	if err == nil {
		_, err = os.Stdout.Write(script)
	}
	return err
}

// suggestCommand answers those scripts from the grammar of the command line, so that they never go out of date.
type suggestCommand struct {
	Words []string `arg:"" help:"The words after lacuna, up to the cursor."`
}

func (c *suggestCommand) Run(line *kong.Context) error {
	last := len(c.Words) - 1
	for _, choice := range choicesAfter(line.Model.Node, c.Words[:last], c.Words[last]) {
		if choice != "" && strings.HasPrefix(choice, c.Words[last]) {
			fmt.Println(choice)
		}
	}
	return nil
}

// choicesAfter gives none where any word will do, and the shell then offers files.
func choicesAfter(node *kong.Node, words []string, current string) (choices []string) {
	previous := ""
	for _, previous = range words {
		if i := slices.IndexFunc(node.Children, func(child *kong.Node) bool { return child.Name == previous }); i >= 0 {
			node = node.Children[i]
		}
	}
	for _, flag := range slices.Concat(node.AllFlags(true)...) {
		if previous == "--"+flag.Name && !flag.IsBool() {
			return flag.EnumSlice()
		}
		if strings.HasPrefix(current, "-") {
			choices = append(choices, "--"+flag.Name)
		}
	}
	for _, child := range node.Children {
		if !child.Hidden {
			choices = append(choices, child.Name)
		}
	}
	if len(node.Positional) > 0 {
		choices = append(choices, node.Positional[0].EnumSlice()...)
	}
	return choices
}
