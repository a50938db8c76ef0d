// Package markdown prints the tables of the experiments.
package markdown

import (
	"fmt"
	"strings"
)

// Figure is a measure to three decimals.
func Figure(x float64) string { return fmt.Sprintf("%.3f", x) }

// Row prints one row.
func Row(first string, rest ...string) { fmt.Printf("| %s | %s |\n", first, strings.Join(rest, " | ")) }

// Header starts a table whose columns, but for the first, hold numbers.
func Header(first string, rest ...string) {
	fmt.Println()
	Row(first, rest...)
	fmt.Printf("|---|%s\n", strings.Repeat("--:|", len(rest)))
}
