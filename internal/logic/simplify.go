package logic

// Simplify is an equivalent term with conjunctions and disjunctions flattened, and without the True that templates
// leave in them.
func Simplify(t *Term) *Term {
	t = t.Map(Simplify)
	switch {
	case t.Kind == Implies && t.Args[0].Kind == True:
		return t.Args[1]
	case t.Kind != And && t.Kind != Or:
		return t
	}
	parts := make([]*Term, 0, len(t.Args)+2)
	for _, part := range t.Args {
		if part.Kind == t.Kind {
			parts = append(parts, part.Args...)
		} else if part != Join(t.Kind) {
			parts = append(parts, part)
		}
	}
	return Join(t.Kind, parts...)
}
