package logic

// Type is written in prefix form, so that types compare with ==.
type Type string

// The basic types.
const (
	Entity Type = "e"
	Event  Type = "v"
	Prop   Type = "t"
)

// Arrow is the type of functions from one type to another.
func Arrow(from, to Type) Type { return ">" + from + to }

// Split is the two sides of a function's type.
func (t Type) Split() (from, to Type, isFunction bool) {
	if len(t) < 3 {
		return "", "", false
	}
	end := 1
	for open := 1; open > 0; end++ {
		if t[end] == '>' {
			open++
		} else {
			open--
		}
	}
	return t[1:end], t[end:], true
}

// Individual reports Entity or Event: what first-order variables range over.
func (t Type) Individual() bool { return t == Entity || t == Event }

// String is the type as Coq writes it.
func (t Type) String() string {
	from, to, isFunction := t.Split()
	switch {
	case isFunction && len(from) > 1:
		return "(" + from.String() + ") -> " + to.String()
	case isFunction:
		return from.String() + " -> " + to.String()
	case t == Entity:
		return "Entity"
	case t == Event:
		return "Event"
	}
	return "Prop"
}

// TypeOf is the type of a term whose types were inferred.
func TypeOf(t *Term) Type {
	switch t.Kind {
	case Const, Var:
		return t.Type
	case Lambda:
		return Arrow(t.Type, TypeOf(t.Body()))
	case App:
		typ := TypeOf(t.Args[0])
		for range t.Args[1:] {
			_, typ, _ = typ.Split()
		}
		return typ
	}
	return Prop
}
