package system

import (
	"math"
	"slices"

	"mdpbounds/core/interval"
	"mdpbounds/core/mdp"
)

// Sketch is an estimate of a system's solution, on cells with round edges. It guides a search, and proves nothing.
type Sketch struct {
	Cells Cells
	// Regrets is Q* − V* for each stage, cell and action, and Optimal is an action where that is 0.
	Regrets [][]float64
	Optimal [][]int32
	// Optimum is the mean of the optimal cost under the initial law.
	Optimum float64
}

// finestSketch is the most cells on a coordinate that are chosen. More would only add digits to a rule.
const finestSketch = 1000

// NewSketch solves a system, at the resolution of options or at one that is quick.
func NewSketch(s *System, options Options) (*Sketch, error) {
	if err := s.CheckInitial(options.Initial); err != nil {
		return nil, err
	}
	counts := options.Resolution
	if counts == nil {
		counts = s.even(s.affordable(budgets[len(s.State)-1]/2, s.usualSweeps(), finestSketch, s.Whole().refine))
	}
	cells := make(Cells, len(counts))
	for k, x := range s.State {
		cells[k] = roundEdges(x.Side, counts[k])
	}
	count, actions := cells.Count(), s.Actions()
	if s.load(cells).bytes+8*float64(s.Periods())*float64(count*(actions+3)) > MostBytes {
		return nil, mdp.TooLarge("options.resolution", "gives %d cells, and their regrets for %d stages would not fit in %v GB. Give a lower one, or a discount in place of the horizon.", count, s.Periods(), MostBytes/1e9)
	}
	o, err := newOperator(s, cells, options.Progress)
	if err != nil {
		return nil, err
	}
	sketch := &Sketch{Cells: cells, Regrets: make([][]float64, s.Periods()), Optimal: make([][]int32, s.Periods())}
	v, mids := o.optimum(), make([]float64, o.states.size*actions)
	for t := s.Periods() - 1; t >= 0; t-- {
		v.stage(func(cell int, qs []interval.Affine) {
			for a := range qs {
				mids[cell*actions+a] = qs[a].Mid
			}
		})
		for cell := range count {
			q := mids[o.states.inner(cell)*actions:][:actions]
			least := slices.Min(q)
			sketch.Optimal[t] = append(sketch.Optimal[t], int32(slices.Index(q, least)))
			for _, value := range q {
				sketch.Regrets[t] = append(sketch.Regrets[t], value-least)
			}
			o.progress.Spend(30 + 10*actions)
		}
		o.progress.Report(1 - float64(t)/float64(s.Periods()))
	}
	sketch.Optimum = v.meanOf(options.Initial).Mid()
	return sketch, nil
}

// roundEdges cuts a side into at most about count cells, at the multiples of 1, 2 or 5 times a power of ten.
func roundEdges(side interval.Interval, count int) []float64 {
	least := width(side) / float64(count) * (1 - 1e-9)
	exponent := math.Floor(math.Log10(least))
	digit := 1.0
	for _, next := range []float64{2, 5, 10} {
		if digit*math.Pow(10, exponent) < least {
			digit = next
		}
	}
	step, edges := digit*math.Pow(10, exponent), []float64{side.Low}
	for i := math.Ceil(side.Low/step + 0.25); i*step < side.High-step/4; i++ {
		// Dividing whole numbers gives the very number that the decimal would be read as.
		edges = append(edges, i*digit*math.Pow(10, max(0, exponent))/math.Pow(10, max(0, -exponent))+0)
	}
	return append(edges, side.High)
}

// Visits estimates a policy's discounted chance of each of its cells at each stage or, with
// no horizon, the sum over the stages. It simulates about the given number of steps.
func (s *System) Visits(policy Policy, initial Initial, budget int, progress *mdp.Progress) [][]float64 {
	visits := make([][]float64, s.Periods())
	for t := range visits {
		visits[t] = make([]float64, policy.Cells.Count())
	}
	s.wander(initial, budget, progress, func(t int, x []float64, weight float64) int32 {
		cell := policy.Cells.Locate(x)
		mdp.AtStage(visits, t)[cell] += weight
		return mdp.AtStage(policy.Actions, t)[cell]
	})
	return visits
}

// fewestRuns is how many paths are drawn however long they are.
const fewestRuns = 50

// wander draws paths from a fixed seed. act is shown each state with its share of the discounted visits, and chooses the action.
func (s *System) wander(initial Initial, budget int, progress *mdp.Progress, act func(t int, x []float64, weight float64) int32) {
	steps := s.Horizon
	if steps == 0 {
		// The last step stands for all those after it.
		steps = 1 + int(min(float64(budget)/fewestRuns, 4/(1-s.Discount)))
	}
	runs, w := max(fewestRuns, budget/steps), s.walker(progress)
	for run := range runs {
		w.start(initial, 0, run)
		weight := 1 / float64(runs)
		for t := range steps {
			if s.Horizon == 0 && t == steps-1 {
				weight /= 1 - s.Discount
			}
			w.choose(act(t, w.state, weight))
			w.move()
			weight *= s.Discount
		}
	}
}
