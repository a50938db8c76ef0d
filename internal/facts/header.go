package facts

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// columns holds the positions of the head, the relation and the tail in a row.
type columns [3]int

const (
	head = iota
	relation
	tail
)

var roleNames = [3]string{"head", "relation", "tail"}

// headerWord is a column name that people use for a role. Where two columns could fill a role the lower rank wins, so
// that in subject,predicate,object,source the last is just a remark.
type headerWord struct{ role, rank int }

// headerWords leaves out node1, e2, start and the like, which are names in many a small graph.
var headerWords = func() map[string]headerWord {
	words := map[string]headerWord{}
	for role, ranks := range [3][2]string{
		{"head subject", "source src from startid startnode subj sub lhs h s"},
		{"relation predicate relationship", "type label edge property rel pred link interaction phrase r p"},
		{"tail object", "target dst destination to endid endnode obj rhs t o"},
	} {
		for rank, list := range ranks {
			for word := range strings.FieldsSeq(list) {
				words[word] = headerWord{role, 2 * rank}
				if len(word) == 1 {
					continue
				}
				suffixes := []string{"id", "name", "label", "entity", "node"}
				if role == relation {
					suffixes = []string{"id", "name", "label", "type"}
				}
				for _, suffix := range suffixes {
					words[word+suffix] = headerWord{role, 2*rank + 1}
				}
			}
		}
	}
	return words
}()

// findHeaderWord ignores case and the marks in "Head ID", "head_id", "?s", ":START_ID" and "# head".
func findHeaderWord(cell string) (headerWord, bool) {
	var buffer [24]byte
	if len(cell) > len(buffer) {
		return headerWord{}, false
	}
	key := buffer[:0]
	for i := range len(cell) {
		switch c := cell[i]; {
		case 'a' <= c && c <= 'z':
			key = append(key, c)
		case 'A' <= c && c <= 'Z':
			key = append(key, c-'A'+'a')
		case strings.IndexByte(" _-.:?#", c) < 0:
			return headerWord{}, false
		}
	}
	word, ok := headerWords[string(key)]
	return word, ok
}

// recogniseHeader reports whether cells name all three roles, and whether one of those is named twice.
func recogniseHeader(cells []string) (found columns, ambiguous, ok bool) {
	const none = 100
	ranks, tied := [3]int{none, none, none}, [3]bool{}
	for i, cell := range cells {
		switch word, known := findHeaderWord(cell); {
		case !known:
		case word.rank < ranks[word.role]:
			found[word.role], ranks[word.role], tied[word.role] = i, word.rank, false
		case word.rank == ranks[word.role]:
			tied[word.role] = true
		}
	}
	if slices.Contains(ranks[:], none) {
		return found, false, false
	}
	// Letters count only together: s,p,o is a header, but s,edge,t is a fact.
	isLetter := func(role int) bool { return len(strings.TrimLeft(cells[found[role]], "?# ")) == 1 }
	return found, slices.Contains(tied[:], true), isLetter(head) == isLetter(relation) && isLetter(relation) == isLetter(tail)
}

func isKnownHeader(cells []string) bool {
	if len(cells) == 3 { // every fact is asked this, and one cell nearly always settles it
		if _, ok := findHeaderWord(cells[0]); !ok {
			return false
		}
	}
	_, _, ok := recogniseHeader(cells)
	return ok
}

// isFirstChoiceHeader tells head,relation,tail from source,type,target, which could well be a fact.
func isFirstChoiceHeader(cells []string) bool {
	found, _, ok := recogniseHeader(cells)
	return ok && !slices.ContainsFunc(found[:], func(column int) bool {
		word, _ := findHeaderWord(cells[column])
		return word.rank > 1
	})
}

// namesRelation reports whether a cell is one of the words that can only be the name of the relation column.
func namesRelation(cell string) bool {
	word, ok := findHeaderWord(cell)
	return ok && word.role == relation && word.rank <= 1
}

// chosenColumns is Options.Columns.
type chosenColumns []string

const columnsAdvice = "give the head, relation and tail columns with --columns a,b,c, by name or by number"

func (c chosenColumns) check(header Header) *Error {
	if len(c) != 0 && len(c) != 3 {
		return &Error{Problem: fmt.Sprintf("--columns needs three columns, not %d", len(c)), Advice: columnsAdvice}
	}
	for _, column := range c {
		if n, err := strconv.Atoi(Clean(column)); Clean(column) == "" || err == nil && n < 1 {
			return &Error{Problem: "--columns has " + excerpt(column), Advice: "give a name, or a number from 1"}
		}
	}
	if len(c.names()) > 0 && header == NoHeader {
		return &Error{Problem: "--columns has names, but --no-header says that columns have none", Advice: "give numbers, as in --columns 1,2,3"}
	}
	return nil
}

// names leaves out the columns that are given by number.
func (c chosenColumns) names() (names []string) {
	for _, column := range c {
		if _, err := strconv.Atoi(Clean(column)); err != nil {
			names = append(names, Clean(column))
		}
	}
	return names
}

// indexOfName lets case decide only where it must.
func indexOfName(cells []string, name string) int {
	if at := slices.Index(cells, name); at >= 0 {
		return at
	}
	return slices.IndexFunc(cells, func(cell string) bool { return strings.EqualFold(cell, name) })
}

// find looks for the chosen columns in the first row of a table.
func (c chosenColumns) find(cells []string) (columns, *Error) {
	var found columns
	for role, column := range c {
		column = Clean(column)
		at := indexOfName(cells, column)
		if n, err := strconv.Atoi(column); err == nil {
			at = n - 1
		}
		if at < 0 || at >= len(cells) {
			return found, &Error{Problem: fmt.Sprintf("there is no column %s among %s", excerpt(column), excerpt(cells...)), Advice: columnsAdvice}
		}
		if slices.Contains(found[:role], at) {
			return found, &Error{Problem: fmt.Sprintf("--columns has column %s twice", excerpt(column)), Advice: columnsAdvice}
		}
		found[role] = at
	}
	return found, nil
}
