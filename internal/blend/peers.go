package blend

import (
	"slices"

	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/rank"
)

// Peers is, for each link, the others that its holders most often have too, and what share of them do.
type Peers struct {
	Starts []int64
	Links  []graph.Link
	Shares []float32
}

const (
	mostPeers        = 128
	mostLinksCounted = 1024 // of one holder, since every pair of them is
)

func (p *Peers) of(link graph.Link) ([]graph.Link, []float32) {
	lo, hi := p.Starts[link], p.Starts[link+1]
	return p.Links[lo:hi], p.Shares[lo:hi]
}

// share is that of one link's holders that have the wanted link too.
func (p *Peers) share(link, wanted graph.Link) float32 {
	peers, shares := p.of(link)
	if i := slices.Index(peers, wanted); i >= 0 {
		return shares[i]
	}
	return 0
}

// groups collects the links of one holder after another.
type groups struct {
	held   []graph.Link
	starts []int
	counts []int // of each link's holders
}

// newGroups has room for so many holders, and so many of their links.
func newGroups(links, holders, held int) *groups {
	return &groups{make([]graph.Link, 0, held), make([]int, 1, holders+1), make([]int, links)}
}

func (g *groups) add(link graph.Link) {
	g.held = append(g.held, link)
	g.counts[link]++
}

func (g *groups) end() { g.starts = append(g.starts, len(g.held)) }

// holders lists those of each link.
func (g *groups) holders() [][]int32 {
	holders := make([][]int32, len(g.counts))
	for link, count := range g.counts {
		holders[link] = make([]int32, 0, count)
	}
	for holder := range len(g.starts) - 1 {
		for _, link := range g.held[g.starts[holder]:g.starts[holder+1]] {
			holders[link] = append(holders[link], int32(holder))
		}
	}
	return holders
}

// peers counts how often two links have the same holder, out of a total for the first.
func (g *groups) peers(total func(graph.Link) float32) Peers {
	p := Peers{Starts: []int64{0}}
	together, touched := make([]int32, len(g.counts)), []graph.Link(nil)
	holders := g.holders()
	for link := range graph.Link(len(holders)) {
		for _, holder := range holders[link] {
			own := g.held[g.starts[holder]:g.starts[holder+1]]
			for _, other := range own[:min(len(own), mostLinksCounted)] {
				if together[other]++; together[other] == 1 {
					touched = append(touched, other)
				}
			}
		}
		top := rank.NewTop[graph.Link](mostPeers, 0)
		for _, other := range touched {
			if other != link {
				top.Add(other, float32(together[other])/total(link))
			}
			together[other] = 0
		}
		for _, peer := range top.Best() {
			p.Links, p.Shares = append(p.Links, peer.Item), append(p.Shares, peer.Score)
		}
		p.Starts, touched = append(p.Starts, int64(len(p.Links))), touched[:0]
	}
	return p
}
