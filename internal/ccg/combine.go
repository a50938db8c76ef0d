package ccg

// MustCategory is ParseCategory for a category written in the source.
func MustCategory(text string) *Category {
	c, err := ParseCategory(text)
	if err != nil {
		panic(err)
	}
	return c
}

// Equal reports that two categories are the same, features and all.
func (c *Category) Equal(other *Category) bool {
	if c.Slash != 0 {
		return c.Slash == other.Slash && c.Result.Equal(other.Result) && c.Argument.Equal(other.Argument)
	}
	return c.Atom == other.Atom && c.Feature == other.Feature
}

// IsModifier reports that a category is X/X or X\X.
func (c *Category) IsModifier() bool { return c.Slash != 0 && c.Result.Equal(c.Argument) }

// IsPunctuation reports that a category is a punctuation mark's own.
func (c *Category) IsPunctuation() bool {
	switch c.Atom {
	case ",", ".", ":", ";", "LRB", "RRB", "LQU", "RQU":
		return true
	}
	return false
}

// Target is the atom that is left when all the arguments are given.
func (c *Category) Target() *Category {
	for c.Slash != 0 {
		c = c.Result
	}
	return c
}

// Bare is the category without its features.
func (c *Category) Bare() *Category {
	if c.Slash != 0 {
		return &Category{Slash: c.Slash, Result: c.Result.Bare(), Argument: c.Argument.Bare()}
	}
	return &Category{Atom: c.Atom}
}

// Combine gives the result of a rule of application or composition, or nil if the rule does not fit.
// An S without a feature is a variable, so a modifier hands on the features of what it modifies.
func Combine(rule Rule, left, right *Category) *Category {
	switch rule {
	case ForwardApply:
		return apply(left, '/', right)
	case BackwardApply:
		return apply(right, '\\', left)
	case ForwardCompose:
		return compose(left, '/', right, '/')
	case BackwardCompose:
		return compose(right, '\\', left, '\\')
	case ForwardCrossCompose:
		return compose(left, '/', right, '\\')
	case BackwardCrossCompose:
		return compose(right, '\\', left, '/')
	}
	return nil
}

func apply(function *Category, slash byte, argument *Category) *Category {
	switch {
	case function.Slash != slash || !function.Argument.Matches(argument):
		return nil
	case function.IsModifier():
		return argument
	}
	if feature := boundFeature(function.Argument, argument); feature != "" {
		return function.Result.withFeature(feature)
	}
	return function.Result
}

// compose applies a function to the result of another, or failing that to the result of its result.
func compose(function *Category, slash byte, inner *Category, innerSlash byte) *Category {
	if inner.Slash == 0 {
		return nil
	}
	var result *Category
	if inner.Slash == innerSlash {
		result = apply(function, slash, inner.Result)
	}
	if deeper := inner.Result; result == nil && deeper.Slash == innerSlash {
		if applied := apply(function, slash, deeper.Result); applied != nil {
			result = &Category{Slash: innerSlash, Result: applied, Argument: deeper.Argument}
		}
	}
	if result == nil {
		return nil
	}
	return &Category{Slash: inner.Slash, Result: result, Argument: inner.Argument}
}

// boundFeature is the feature that an S of the given category has where the wanted one leaves it open.
func boundFeature(wanted, given *Category) string {
	if wanted.Slash == 0 {
		if wanted.Atom == "S" && wanted.Feature == "" {
			return given.Feature
		}
		return ""
	}
	if feature := boundFeature(wanted.Result, given.Result); feature != "" {
		return feature
	}
	return boundFeature(wanted.Argument, given.Argument)
}

func (c *Category) withFeature(feature string) *Category {
	switch {
	case c.Slash != 0:
		return &Category{Slash: c.Slash, Result: c.Result.withFeature(feature), Argument: c.Argument.withFeature(feature)}
	case c.Atom == "S" && c.Feature == "":
		return &Category{Atom: "S", Feature: feature}
	}
	return c
}
