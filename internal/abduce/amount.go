package abduce

import (
	"strconv"
	"strings"
)

// amount is how many a plural individual has at least, as _3, AtLeast3 and MoreThan2 all say.
type amount int

func amountOf(lemma string) (a amount, isAmount bool) {
	if lemma == "" || lemma[len(lemma)-1] > '9' {
		return 0, false
	}
	digits, more := strings.CutPrefix(strings.TrimPrefix(lemma, "atleast"), "morethan")
	n, err := strconv.ParseInt(digits, 10, 32)
	if more {
		n++
	}
	return amount(n), err == nil
}

// gives reports a lower bound that the amount meets. A bare numeral is no bound: three dogs are not "two dogs".
func (a amount) gives(lemma string) bool {
	bound, isAmount := amountOf(lemma)
	if isAmount {
		return lemma[0] > '9' && a >= bound
	}
	return lemma == "group" && a >= 2 || lemma == "several" && a >= 3
}
