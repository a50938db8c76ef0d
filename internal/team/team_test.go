package team

import (
	"context"
	"errors"
	"reflect"
	"testing"
)

func TestShardsHoldEachEntityOnce(t *testing.T) {
	for _, entities := range []int{1, 7, 12, 1000} {
		for ranks := 1; ranks <= 9; ranks++ {
			held := 0
			for rank := range ranks {
				s := Shard{rank, ranks}
				held += s.Held(entities)
				for row := range int32(s.Held(entities)) {
					if e := s.Entity(row); int(e) >= entities || s.Row(e) != row {
						t.Fatalf("%v: row %d is entity %d, whose row is %d", s, row, e, s.Row(e))
					}
				}
			}
			if held != entities {
				t.Errorf("%d ranks hold %d of %d entities", ranks, held, entities)
			}
		}
	}
}

func TestEveryFourthEntityIsSpreadOverFourRanks(t *testing.T) {
	counts := make([]int, 4)
	for e := int32(0); e < 40000; e += 4 {
		rank, _ := Shard{0, 4}.Place(e)
		counts[rank]++
	}
	for _, count := range counts {
		if count < 2300 || count > 2700 {
			t.Fatal(counts)
		}
	}
}

func TestRanksAgree(t *testing.T) {
	Local(3, func(team *Team) {
		lists := Gather(team, []int32{7, 8}[:team.Rank()])
		if !reflect.DeepEqual(lists, [][]int32{{}, {7}, {7, 8}}) {
			t.Errorf("gathered %v", lists)
		}
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		var own error
		if err := errors.Join(team.Stopped(ctx), team.Agree(nil)); err != nil {
			t.Error(err)
		}
		if team.Rank() == 2 {
			own = errors.New("the disk is full")
			cancel()
		}
		if stop, err := team.Stopped(ctx), team.Agree(own); stop != context.Canceled || err == nil || err.Error() != "the disk is full" {
			t.Errorf("rank %d has %v and %v", team.Rank(), stop, err)
		}
	})
}
