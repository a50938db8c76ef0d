package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/lacuna/lacuna/bench/markdown"
)

type processCommand struct{}

func (processCommand) Run(ctx context.Context) error {
	return withBinary(ctx, func(binary string) error {
		markdown.Header("Command", "Median, ms", "Memory, MB")
		for _, args := range [][]string{
			{"--help"},
			{"prove", "--logic", "exists e.(_hike(e))", "exists e.(_walk(e))"},
			{"prove", "A man is hiking through a wooded area", "A person is walking"},
		} {
			var times []time.Duration
			for range 31 {
				start := time.Now()
				if err := exec.CommandContext(ctx, binary, args...).Run(); err != nil {
					return err
				}
				times = append(times, time.Since(start))
			}
			var kilobytes strings.Builder
			measured := exec.CommandContext(ctx, "time", append([]string{"-f", "%M", binary}, args...)...)
			measured.Stderr = &kilobytes
			if err := measured.Run(); err != nil {
				return fmt.Errorf("GNU time measures the memory: %w", err)
			}
			peak, err := strconv.Atoi(strings.TrimSpace(kilobytes.String()))
			if err != nil {
				return err
			}
			markdown.Row("`"+strings.Join(args[:min(len(args), 2)], " ")+"`", milliseconds(median(times)), fmt.Sprint(peak/1000))
		}
		return nil
	})
}

// withBinary builds lacuna in a folder that lasts for the call.
func withBinary(ctx context.Context, use func(binary string) error) error {
	folder, err := os.MkdirTemp("", "lacuna-bench-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	binary := filepath.Join(folder, "lacuna")
	if err := run(ctx, "go", "build", "-o", binary, "./cmd/lacuna"); err != nil {
		return err
	}
	return use(binary)
}

func run(ctx context.Context, program string, args ...string) error {
	if output, err := exec.CommandContext(ctx, program, args...).CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", program, err, output)
	}
	return nil
}
