package text

// trait is a set of things known about an English word.
type trait uint8

const (
	functionWord        trait = 1 << iota // hardly ever a name, and a capital on it starts a sentence
	connective                            // no sentence ends with it
	everyday                              // a common word first, and a name only with its capital
	title                                 // stands before a name
	leadingAbbreviation                   // its full stop never ends a sentence
	abbreviation                          // its full stop may also end a sentence
)

var wordTraits = func() map[key]trait {
	words := map[key]trait{}
	for kind, list := range map[trait]string{
		functionWord | connective: `a an the of in on at to by for from with as and or but nor than into onto between
			during its their his our your my whose`,
		functionWord: `i me we us you he him she her it they them this that these those there here who whom what which
			when where why how am is are was were be been being has have had do does did will would shall should can
			could may might must not no yes so if then also all any some each both many most more much other such one
			only just now later after before since until while although though because however about above below over
			under up down out off near today yet still even`,
		everyday: `time year day week month night morning today century age period season moment future past present
			people person man woman men women child children boy girl family father mother son daughter brother sister
			friend friends life death birth love war peace world earth nature country nation state states government
			city town village county district region province area place home house room building street road way
			line side end top point part number case fact thing idea word name question answer problem reason result
			change power force action order law right rule system service program project plan process work job
			business company office market money price value group team party member community society public school
			college university student class study research science history story book art music song album film show
			play game series news press record report information data language health body head hand face eye heart
			mind voice level form type kind set use need help control interest experience development education
			industry policy police army court church union council association department center centre station field
			land north south east west northern southern eastern western central national international general
			local new old young good great best better big small little long short high low large early late first
			second last next free open real true full common special major modern human social black white red blue
			green go get make take give come see know think look want find tell ask call try keep let run move live
			lead turn start stop hold stand meet read said made found met left lost known given used born`,
		title | leadingAbbreviation: `mr mrs ms dr prof rev gen col lt sgt capt maj adm sen rep gov pres hon fr`,
		title: `miss sir dame lord lady doctor professor president senator governor minister chancellor mayor judge
			general captain colonel admiral bishop coach director`,
		leadingAbbreviation: `st mt ft vs cf viz approx ca`,
		abbreviation: `inc ltd co corp bros jr sr etc al no nos vol vols pp fig figs eq ed eds dept univ est ave blvd rd
			jan feb mar apr jun jul aug sep sept oct nov dec ph op ch sec lit pop sq`,
	} {
		var t tokenised
		t.split(list)
		for i := range t.tokens {
			words[t.key(i)] |= kind
		}
	}
	return words
}()

// has reports whether there is a token i, and it has any of some traits.
func (t *tokenised) has(i int, some trait) bool {
	return 0 <= i && i < len(t.tokens) && t.traits(i)&some != 0
}

func (t *tokenised) traits(i int) trait { return wordTraits[t.key(i)] }

// class is that of token i, or space when there is none.
func (t *tokenised) class(i int) class {
	if i < 0 || i >= len(t.tokens) {
		return space
	}
	return t.tokens[i].class
}
