package bridge

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"mdpbounds/core/internal/vec"
	"mdpbounds/core/mdp"
)

// logZero is the log of 0.
var logZero = math.Inf(-1)

// process is a reference made ready. It may number the states in its own order.
type process struct {
	starts, ends int
	// place is its number for each of the user's states, or nil if they agree.
	place []int32
	// line holds the states' positions, in order from 0, if they lie on one.
	line []float64
	// uneven says that the moves along it may differ in any way from state to state.
	uneven bool
	steps  product
	// whole, if not empty, is the product of all the steps in a form that is cheaper to apply.
	whole product
	// row returns log K_t(x,·), up to a constant. It writes to logs, which has room for every state.
	row func(t, x int, logs []float64) ([]int32, []float64)
	// reach is nil where every state can reach every other. See Chain.reach.
	reach func(rank []float64) []float64
	// softened returns the whole product, with its temperature or variance raised by a factor.
	softened   func(softer float64) product
	softenings int
	// In free space there is one step, and paths take horizon steps between the clouds.
	space   Space
	clouds  Clouds
	horizon int
}

const (
	// easyCost is the log of the unlikeliest move at which a solve needs no softer start.
	easyCost = 300
	// softening is the ratio of one variance to the next on the way down.
	softening = 4
)

// anneal provides for softer starts, where a path may have to cost this much. It makes the steps if there are none.
func (p *process) anneal(cost float64, softened func(softer float64) product) {
	if p.softened = softened; p.steps.forward == nil {
		p.steps = softened(1)
	}
	for ; cost > easyCost; cost /= softening {
		p.softenings++
	}
}

func (p *process) stepCount() int { return len(p.steps.forward) }

// product is a list of steps, each a list of factors in the order that they are applied.
type product struct {
	// backward holds K_{T−1} … K_0, and forward holds the transposes of K_0 … K_{T−1}.
	backward, forward [][]factor
}

func (p *product) add(backward, forward []factor) {
	p.backward, p.forward = append(p.backward, backward), append(p.forward, forward)
}

func (p product) or(other product) product {
	if p.backward == nil {
		return other
	}
	return p
}

// inward returns a copy of v, in the process's order, or nil for nil.
func (p *process) inward(v []float64) []float64 {
	moved := append([]float64(nil), v...)
	for x, at := range p.place[:min(len(v), len(p.place))] {
		moved[at] = v[x]
	}
	return moved
}

// outward puts each row of the tables into the user's order.
func (p *process) outward(progress *mdp.Progress, tables ...[]float64) {
	row := make([]float64, len(p.place))
	for _, table := range tables {
		for ; len(row) > 0 && len(table) > 0; table = table[len(row):] {
			copy(row, table)
			for x, at := range p.place {
				table[x] = row[at]
			}
			progress.Spend(3 * len(row))
		}
	}
}

// placeOf returns the process's number for one of the user's states.
func (p *process) placeOf(x int) int {
	if p.place == nil {
		return x
	}
	return int(p.place[x])
}

// normalize sets law to the weights e^logs scaled to sum to 1, and returns the log of their sum.
// With no weight at all, law is 0.
func normalize(law, logs []float64) float64 {
	_, top := vec.Range(logs)
	vec.Exp(law, logs, top)
	total := floats.Sum(law)
	if total > 0 {
		vec.Scale(law, 1/total, law)
	}
	return top + math.Log(total)
}

// meanSize returns the mean of |v| under law.
func meanSize(law, v []float64) (total float64) {
	for x, p := range law {
		if p > 0 {
			total += float64(p * math.Abs(v[x]))
		}
	}
	return total
}

// fit is half of an IPF step, in logs: dst = law / other. Where other is 0 no potential could help, and dst is 0.
func fit(dst, logLaw, other []float64) {
	for x, log := range other {
		if dst[x] = logZero; log > logZero {
			dst[x] = logLaw[x] - log
		}
	}
}

func logOf(v []float64) []float64 {
	logs := make([]float64, len(v))
	vec.Log(logs, v)
	return logs
}
