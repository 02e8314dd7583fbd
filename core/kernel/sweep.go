package kernel

import "math"

// Choose gives each listed state its best action, the first of equals. It sets value
// to that action's cost + means, and lead to how far the next best is behind.
func (c *Chain) Choose(value, lead []float64, means RowMeans, states []int32) {
	actions, last := c.actions(), len(states)-1
	need(len(value) == len(c.Policy) && len(lead) == len(value) && means.matrix == c.P && means.stride == 8)
	costs, rowOf, mean, none, one := offset(c.Cost, 0), offset(c.P.RowOf, 0), means.first, splat(math.Inf(1)), splat(1)
	// Two states go at once, one in each lane.
	for k := 0; k <= last; k += 2 {
		s, t := int64(states[k]), int64(states[min(k+1, last)])
		best, second, chosen, action := none, none, splat(0), splat(0)
		for i, j, end := s*actions, t*actions, (s+1)*actions; i < end; i, j = i+1, j+1 {
			q := join(number(costs, i), number(costs, j)).Add(twoValues(mean, rowOf, i, j))
			second = lesser(ifAbove(best, q, best, q), second)
			best, chosen = ifAbove(best, q, q, best), ifAbove(best, q, action, chosen)
			action = action.Add(one)
		}
		second = second.Sub(best)
		value[s], lead[s], c.Policy[s] = low(best), low(second), int32(low(chosen))
		value[t], lead[t], c.Policy[t] = high(best), high(second), int32(high(chosen))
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
	Value []float64
	// Unreached is nil but in a first pass, which starts with it 1 and Value 0.
	Unreached []float64
	// A state whose Lead is above Sure keeps its action. One that changes action loses its Lead.
	Lead []float64
	Sure float64
}

// Sweep updates the given states, from the last to the first.
func (c *Chain) Sweep(w *Sweep, states []int32) {
	m, actions, discount, first := c.P, c.actions(), c.Discount, w.Unreached != nil
	need(len(w.Value) == m.Columns && len(w.Lead) == m.Columns && (!first || len(w.Unreached) == m.Columns))
	spans, rowOf, values, indices := offset(m.spans, 0), offset(m.RowOf, 0), offset(m.values, 0), offset(m.indices, 0)
	x, unreached, costs := offset(w.Value, 0), offset(w.Unreached, 0), offset(c.Cost, 0)
	for k := len(states) - 1; k >= 0; k-- {
		s := int64(states[k])
		held := s*actions + int64(c.Policy[s])
		best, chosen, pair, end := splat(math.Inf(1)), held, s*actions, (s+1)*actions
		if w.Lead[s] > w.Sure {
			pair, end = held, held+1
		}
		for ; pair < end; pair++ {
			row := spanAt(spans, index(rowOf, pair))
			p, columns := row.start(values, indices)
			// The last 1 to 3 entries, which on a grid are all, take no branch on their number.
			n, mean := int64(row.length), 0.0
			for ; n > 3; n -= 3 {
				mean += term(p, columns, x, n-1) + term(p, columns, x, n-2) + term(p, columns, x, n-3)
			}
			mean += term(p, columns, x, 0) + term(p, columns, x, n>>1)*float64(n>>1) + term(p, columns, x, n-1)*float64(n&(n>>1))
			q := number(costs, pair) + discount*mean
			if first {
				// A sum of probabilities may round to just above 1.
				q /= 1 - discount + discount*math.Abs(1-scatteredDot(p, columns, unreached, int64(row.length)))
			}
			chosen += (pair - chosen) * int64(flag(q < low(best)))
			best = lesser(splat(q), best)
		}
		setNumber(x, s, low(best))
		if chosen != held {
			c.Policy[s], w.Lead[s] = int32(chosen-s*actions), 0
		}
		if first {
			setNumber(unreached, s, 0)
		}
	}
}
