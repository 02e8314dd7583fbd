package sparse

import (
	"math"

	. "mdpbounds/core/internal/lanes"
)

// Minimize gives each listed state its best action, the first of equals. It sets value
// to that action's cost + product, and runnerUp to the next best's.
func (g Product) Minimize(value, runnerUp []float64, policy []int32, cost []float64, states []int32) {
	actions, last := int64(len(cost)/len(value)), len(states)-1
	Need(len(value) == len(policy) && len(runnerUp) == len(value) && len(cost) == len(g.matrix.RowOf))
	costs, rowOf, mean, none, one := Offset(cost, 0), Offset(g.matrix.RowOf, 0), Offset(g.means, 0), Splat(math.Inf(1)), Splat(1)
	// Two states go at once, one in each lane.
	for k := 0; k <= last; k += 2 {
		s, t := int64(states[k]), int64(states[min(k+1, last)])
		best, second, chosen, action := none, none, Splat(0), Splat(0)
		for i, j, end := s*actions, t*actions, (s+1)*actions; i < end; i, j = i+1, j+1 {
			q := Join(Number(costs, i), Number(costs, j)).Add(twoValues(mean, rowOf, i, j))
			second = Lesser(IfAbove(best, q, best, q), second)
			best, chosen = IfAbove(best, q, q, best), IfAbove(best, q, action, chosen)
			action = action.Add(one)
		}
		value[s], runnerUp[s], policy[s] = Low(best), Low(second), int32(Low(chosen))
		value[t], runnerUp[t], policy[t] = High(best), High(second), int32(High(chosen))
	}
}

// Sweep is a Gauss-Seidel pass of value iteration: each state in turn takes its
// best action, given the newest values of the others.
//
//	Value(s) = min over a of (c + γ P Value)(s,a)
//
// A first pass has no values to go on. It counts a move to a state that it has yet
// to reach as staying put, and solves for that:
//
//	Value(s) = min over a of (c + γ P Value)(s,a) / (1 − γ P Unreached(s,a))
type Sweep struct {
	P        *Matrix
	Cost     []float64
	Discount float64
	Policy   []int32
	Value    []float64
	// Unreached is nil but in a first pass, which starts with it 1 and Value 0.
	Unreached []float64
	// A state whose RunnerUp exceeds its Value by more than Sure keeps its action. One that changes action loses its RunnerUp.
	RunnerUp []float64
	Sure     float64
}

// Update takes the given states, from the last to the first, and returns how many change action.
func (w *Sweep) Update(states []int32) (changes int) {
	m, actions, discount, first := w.P, int64(len(w.Cost)/len(w.Value)), w.Discount, w.Unreached != nil
	Need(len(w.Cost) == len(m.RowOf) && len(w.Value) == m.Columns && len(w.RunnerUp) == m.Columns && (!first || len(w.Unreached) == m.Columns))
	spans, rowOf, values, indices := Offset(m.spans, 0), Offset(m.RowOf, 0), Offset(m.values, 0), Offset(m.indices, 0)
	x, unreached, costs := Offset(w.Value, 0), Offset(w.Unreached, 0), Offset(w.Cost, 0)
	for k := len(states) - 1; k >= 0; k-- {
		s := int64(states[k])
		held := s*actions + int64(w.Policy[s])
		best, chosen, pair, end := Splat(math.Inf(1)), held, s*actions, (s+1)*actions
		if w.RunnerUp[s]-Number(x, s) > w.Sure {
			pair, end = held, held+1
		}
		for ; pair < end; pair++ {
			row := spanAt(spans, Index(rowOf, pair))
			p, columns := row.start(values, indices)
			// The last 1 to 3 entries, which on a grid are all, take no branch on their number.
			n, mean := int64(row.length), 0.0
			for ; n > 3; n -= 3 {
				mean += term(p, columns, x, n-1) + term(p, columns, x, n-2) + term(p, columns, x, n-3)
			}
			mean += term(p, columns, x, 0) + term(p, columns, x, n>>1)*float64(n>>1) + term(p, columns, x, n-1)*float64(n&(n>>1))
			q := Number(costs, pair) + discount*mean
			if first {
				// A sum of probabilities may round to just above 1.
				q /= 1 - discount + discount*math.Abs(1-scatteredDot(p, columns, unreached, int64(row.length)))
			}
			chosen += (pair - chosen) * int64(Flag(q < Low(best)))
			best = Lesser(Splat(q), best)
		}
		SetNumber(x, s, Low(best))
		if chosen != held {
			w.Policy[s], w.RunnerUp[s] = int32(chosen-s*actions), math.Inf(-1)
			changes++
		}
		if first {
			SetNumber(unreached, s, 0)
		}
	}
	return changes
}
