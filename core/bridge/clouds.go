package bridge

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"mdpbounds/core/internal/vec"
	"mdpbounds/core/mdp"
)

// Clouds is Brownian motion through free space, from one set of points to another. Given its
// ends a path is a Brownian bridge, so only the one step from end to end has to be solved.
type Clouds struct {
	// From and To hold Dimension coordinates for each point.
	From, To  []float64
	Dimension int
	Variance  float64
}

func (c Clouds) prepare(problem Problem, progress *mdp.Progress) (*process, error) {
	if err := cmp.Or(checkPoints("from", c.From, c.Dimension), checkPoints("to", c.To, c.Dimension)); err != nil {
		return nil, err
	}
	from, to, diameter := coordinates(c.From, c.Dimension), coordinates(c.To, c.Dimension), 0.0
	n, m := len(from[0]), len(to[0])
	if float64(n)*float64(m) > mostWeights {
		return nil, mdp.TooLarge("reference.brownian.to", "has %d points, and from has %d. The limit on the product is %d. Use fewer.", m, n, mostWeights)
	}
	for k := range from {
		least, greatest := vec.Range(slices.Concat(from[k], to[k]))
		diameter += (greatest - least) * (greatest - least)
	}
	if err := checkVariance(c.Variance, diameter); err != nil {
		return nil, err
	}
	sharpness := 0.5 / c.Variance
	p := &process{starts: n, ends: m, row: gaussianRows(from, to, sharpness), space: Free, clouds: c, horizon: problem.Horizon}
	p.anneal(sharpness*diameter, func(softer float64) (step product) {
		moves := rowScaled([]axisKernel{{height: n, width: m, from: from, to: to, sharpness: sharpness / softer, unordered: true}}, progress)
		step.add(onLines(moves[0], 1, false), onLines(moves[1], 1, false))
		return step
	})
	return p, nil
}

// appendTrajectory appends a Brownian bridge from the point x to the point y, at times 0 … horizon.
func (c Clouds) appendTrajectory(points []float64, x, y, horizon int, random *rand.Rand) []float64 {
	points = append(points, c.From[x*c.Dimension:][:c.Dimension]...)
	end := c.To[y*c.Dimension:][:c.Dimension]
	for left := float64(horizon); left > 1; left-- {
		deviation := math.Sqrt(c.Variance / float64(horizon) * (left - 1) / left)
		for _, goal := range end {
			here := points[len(points)-c.Dimension]
			points = append(points, here+(goal-here)/left+float64(deviation*random.NormFloat64()))
		}
	}
	return append(points, end...)
}
