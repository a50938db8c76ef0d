package team

import "math/bits"

// Shard is one rank's part of the entities. They are dealt out in rounds of one to each rank, and each round starts at
// a random rank. So shards are equal in size and alike in kind, and need no table: an entity's row is its round.
// Checkpoints depend on this.
type Shard struct{ Rank, Ranks int }

// Whole has every entity.
var Whole = Shard{0, 1}

// Shard is this rank's.
func (t *Team) Shard() Shard { return Shard{t.Rank(), t.Size()} }

// Elsewhere is the row of an entity that another rank has.
const Elsewhere = -1

// Rows is the same on every rank. The last may stand for no entity.
func (s Shard) Rows(entities int) int { return (entities + s.Ranks - 1) / s.Ranks }

// Held is how many of the rows stand for entities.
func (s Shard) Held(entities int) int {
	rows := s.Rows(entities)
	if rows > 0 && int(s.Entity(int32(rows-1))) >= entities {
		return rows - 1
	}
	return rows
}

// Place is the rank that has an entity, and its row there.
func (s Shard) Place(entity int32) (rank int, row int32) {
	row, seat := int32(uint32(entity)/uint32(s.Ranks)), int(uint32(entity)%uint32(s.Ranks))
	if rank = seat + s.first(row); rank >= s.Ranks {
		rank -= s.Ranks
	}
	return rank, row
}

// Row is an entity's row here, or Elsewhere.
func (s Shard) Row(entity int32) int32 {
	if s.Ranks == 1 {
		return entity
	}
	if rank, row := s.Place(entity); rank == s.Rank {
		return row
	}
	return Elsewhere
}

// Entity is what a row here stands for.
func (s Shard) Entity(row int32) int32 {
	return row*int32(s.Ranks) + int32((s.Rank+s.Ranks-s.first(row))%s.Ranks)
}

func (s Shard) first(round int32) int {
	x := uint64(round) * 0x9e3779b97f4a7c15
	rank, _ := bits.Mul64((x^x>>32)*0xd6e8feb86659fd93, uint64(s.Ranks))
	return int(rank)
}
