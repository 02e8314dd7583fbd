package graph

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"mdpbounds/core/internal/sparse"
)

func TestSearchesFollowAllowedMovesBack(t *testing.T) {
	// 3 → 0 → 2 and 4 ⇄ 1. The move from 1 to 2 is forbidden.
	rows, cost := sparse.Rows{Columns: 5}, make([]float64, 10)
	for _, next := range []int{2, 0, 4, 2, 2, 2, 0, 0, 1, 4} {
		rows.Add(next, 1)
		rows.EndRow()
	}
	p, _ := sparse.New(rows, sparse.Options{}, nil)
	cost[3] = math.Inf(1)
	back := NewPredecessors(p, cost, nil)
	if order := PostOrder(p, []int32{0, 2, -1, 6, 8}, make([]int32, 10), nil); !slices.Equal(order, []int32{2, 0, 4, 1, 3}) {
		t.Errorf("order %v", order)
	}
	if heads := back.Components(slices.Repeat([]bool{true}, 10)); !slices.Equal(heads, []int32{0, 1, 2, 3, 1}) {
		t.Errorf("components %v", heads)
	}
	search := back.Search(func(s int) bool { return s == 2 })
	if search.Spread(func(_, pair int32) bool { return pair != 6 }); !slices.Equal(search.Order, []int32{2, 0, 3}) {
		t.Errorf("reached %v", search.Order)
	}
}

func TestComponentsAreThoseOfTheClosure(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		// Rows are shared, and a long one with a few holes is stored with its zeros.
		states, actions := 1+random.IntN(20), 1+random.IntN(3)
		rows, distinct := sparse.Rows{Columns: states}, 1+random.IntN(states*actions)
		for range distinct {
			density := []float64{0, 0, 0, 0.05, 0.1, 0.9}[random.IntN(6)]
			for next, sure := 0, random.IntN(states); next < states; next++ {
				if next == sure || random.Float64() < density {
					rows.Add(next, 1)
				}
			}
			rows.EndRow()
		}
		marked, leads := make([]bool, states*actions), make([]uint32, states)
		for pair := range marked {
			rows.RowOf, marked[pair] = append(rows.RowOf, int32(random.IntN(distinct))), random.IntN(4) > 0
			columns, _ := rows.Row(pair)
			for _, next := range columns {
				if marked[pair] {
					leads[pair/actions] |= 1 << next
				}
			}
		}
		for via := range leads {
			for s := range leads {
				leads[s] |= 1<<s | leads[via]*(leads[s]>>via&1)
			}
		}
		p, _ := sparse.New(rows, sparse.Options{Normalize: true}, nil)
		for s, head := range NewPredecessors(p, make([]float64, len(marked)), nil).Components(marked) {
			// Two states share a component just if they lead to the same states.
			if want := slices.Index(leads, leads[s]); int(head) != want {
				t.Fatalf("state %d has the head %d, not %d, where the states lead to %b", s, head, want, leads)
			}
		}
	}
}
