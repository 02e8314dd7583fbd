package control

import (
	"mdpbounds/core/internal/vec"
	"mdpbounds/core/mdp"
)

// tail is the states where the target is least. Steering asks only for their total mass, by moving g alike on all of them.
//
// To bring a chance down to ε can take a cost of 1/ε. Each state of a thin tail would have its own, and
// finding those is a hard linear program, whose answer moves the residual by at most twice the tail's mass.
type tail struct {
	// order has the states from the least target up, and states is its start.
	order, states []int32
}

func newTail(target []float64, progress *mdp.Progress) tail {
	order := vec.Counting(len(target))
	vec.SortBy(order, func(s int32) float64 { return target[s] }, progress)
	return tail{order: order}
}

// below returns the longest tail on which the target has less than the given mass.
func (t *tail) below(target []float64, mass float64) []int32 {
	for k, s := range t.order {
		if mass -= target[s]; mass <= 0 {
			return t.order[:k]
		}
	}
	return t.order
}

// pool spreads the tail's share of x evenly over it.
func (t *tail) pool(x []float64) {
	sum := 0.0
	for _, s := range t.states {
		sum += x[s]
	}
	for _, s := range t.states {
		x[s] = sum / float64(len(t.states))
	}
}
