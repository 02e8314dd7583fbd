package kernel

import "unsafe"

// Chain is a model under a policy: state s pays Cost and moves by row s·actions + Policy[s] of P.
type Chain struct {
	P        *Matrix
	Cost     []float64
	Discount float64
	Policy   []int32
}

func (c *Chain) actions() int64 {
	need(len(c.Cost) == len(c.P.RowOf) && len(c.Policy) == c.P.Columns)
	return int64(len(c.Cost) / len(c.Policy))
}

func (m *Matrix) spanOf(pair int64) *span {
	return spanAt(offset(m.spans, 0), index(offset(m.RowOf, 0), pair))
}

// residual is c + γ P v − v at a pair, from the state's value and the mean rise of v from there. Rounding
// in P v itself would be magnified by 1/(1−γ), differently in each set of states that is hard to leave.
func (c *Chain) residual(pair int64, value, rise float64) float64 {
	return c.Cost[pair] - (1-c.Discount)*value + c.Discount*rise
}

// Entries is at least the total length of the chain's rows, and at most 16 for each state more.
func (c *Chain) Entries() (total int) {
	if c.P.longest <= 16 {
		return len(c.Policy) * c.P.Longest()
	}
	actions := c.actions()
	for s, a := range c.Policy {
		total += int(c.P.spanOf(int64(s)*actions + int64(a)).length)
	}
	return total
}

// View returns the memory of space as a list of T, which must hold no pointers. It
// lets the steps of a solver take turns at one workspace, whatever they keep in it.
func View[T any](space []float64) []T {
	var element T
	return unsafe.Slice((*T)(offset(space, 0)), len(space)*8/int(unsafe.Sizeof(element)))
}

// Room is a workspace that is allocated when it is first needed. The zero value is empty.
type Room struct{ space []float64 }

// Take returns n numbers, with whatever the last taker left in them unless it had to grow.
func (r *Room) Take(n int) []float64 {
	if n > len(r.space) {
		r.space = make([]float64, max(n, len(r.space)*3/2))
	}
	return r.space[:n]
}
