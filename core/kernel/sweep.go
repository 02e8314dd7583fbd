package kernel

import (
	"math"
	"unsafe"
)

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
	Cost     []float64
	Discount float64
	Value    []float64
	// Unreached is nil but in a first pass, which starts with it 1 and Value 0.
	Unreached []float64
	Policy    []int32
}

// Sweep updates the given states, from the last to the first.
func (m *Matrix) Sweep(w *Sweep, states []int32) {
	first := w.Unreached != nil
	need(len(w.Cost) == len(m.RowOf) && len(w.Value) == m.Columns && (!first || len(w.Unreached) == m.Columns))
	actions, discount := int64(len(w.Cost)/m.Columns), w.Discount
	spans, values, indices, x := offset(m.spans, 0), offset(m.values, 0), offset(m.indices, 0), offset(w.Value, 0)
	for k := len(states) - 1; k >= 0; k-- {
		s := int64(states[k])
		rowOf, cost := unsafe.Pointer(&m.RowOf[s*actions]), offset(w.Cost, int(s*actions))
		best, chosen := splat(math.Inf(1)), int64(0)
		for a := range actions {
			row := spanAt(spans, index(rowOf, a))
			p, c := row.start(values, indices)
			// Rows of 1 to 3 entries, as on a grid, take no branch on their length.
			n := int64(row.length)
			mean := term(p, c, x, 0) + term(p, c, x, within(1, n-1))*float64(int64(flag(n > 1))) +
				term(p, c, x, within(2, n-1))*float64(int64(flag(n > 2)))
			if n > 3 {
				mean += scatteredDot(unsafe.Add(p, 24), unsafe.Add(c, 12), x, n-3)
			}
			q := number(cost, a) + discount*mean
			if first {
				// A sum of probabilities may round to just above 1.
				q /= 1 - discount + discount*math.Abs(1-scatteredDot(p, c, offset(w.Unreached, 0), n))
			}
			chosen += (a - chosen) * int64(flag(q < low(best)))
			best = lesser(splat(q), best)
		}
		setNumber(x, s, low(best))
		w.Policy[s] = int32(chosen)
		if first {
			w.Unreached[s] = 0
		}
	}
}
