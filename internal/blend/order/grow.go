package order

import "github.com/lacuna/lacuna/internal/kernel"

// ForLinks is a copy for a graph that has grown to so many links. The rows of the new ones add nothing.
func (w Weights) ForLinks(links int) Weights {
	grown := w.clone()
	for _, network := range grown.networks() {
		byLink := network[2*layers]
		network[2*layers] = kernel.NewMatrix(links, byLink.Cols)
		copy(network[2*layers].Data, byLink.Data)
	}
	return grown
}

// IgnoreText suits networks that were fitted without text, whose weights for it are still the random first ones.
func (w Weights) IgnoreText() { w.ignore(nearness, sentences, phraseLikeness) }

// IgnoreTypes is the same for types.
func (w Weights) IgnoreTypes() { w.ignore(typeShare, typeBestRate, typeLeastRate, typeUnseen) }

func (w Weights) ignore(features ...int) {
	for _, network := range w.networks() {
		for unit := range network[0].Rows {
			row := network[0].Row(unit)
			for _, feature := range features {
				if feature < len(row) { // an older network reads fewer
					row[feature] = 0
				}
			}
		}
	}
}
