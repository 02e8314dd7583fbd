package bridge

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"mdpbounds/core/internal/vec"
	"mdpbounds/core/mdp"
)

// Brownian is the reference whose kernel at each of T stages is
//
//	K(x,y) ∝ exp(−|x−y|² / (2·Variance/T)),    each row scaled to sum to 1.
type Brownian struct {
	// Positions holds Dimension coordinates for each state.
	Positions []float64
	Dimension int
	Variance  float64
	// Space is OnPoints if left out, unless the points are no more than the two ends' clouds.
	Space Space
}

// Space says where a Brownian path can be between its ends.
type Space string

const (
	OnPoints Space = "points"
	Free     Space = "free"
)

const (
	// largestExponent is where a log of a weight has no digits left after the point.
	largestExponent = 1e15
	// mostWeights bounds the memory of one factor, in which each state may reach along a whole axis.
	mostWeights = 1 << 26
)

func (b Brownian) prepare(problem Problem, progress *mdp.Progress) (*process, error) {
	if err := checkPoints("positions", b.Positions, b.Dimension); err != nil {
		return nil, err
	}
	m := motion{grid: newGrid(b.Positions, b.Dimension, progress), states: len(b.Positions) / b.Dimension, horizon: problem.Horizon, progress: progress}
	for _, axis := range m.axes {
		if n := len(axis[0]); n*m.states > mostWeights && (n < m.states || len(axis) > 1) {
			return nil, mdp.TooLarge("reference.brownian.positions", "has %d points, and each can move to %d along one axis. The limit on the product is %d. A full grid of 400 × 400 would fit, or 8192 points that form no grid.", m.states, n, mostWeights)
		}
	}
	p := &process{starts: m.states, ends: m.states, place: m.place, space: cmp.Or(b.Space, OnPoints)}
	if p.space != OnPoints && p.space != Free {
		return nil, mdp.Invalid("reference.brownian.space", `is "%s". Give "points" or "free".`, string(b.Space))
	}
	if b.Space == Free || b.Space == "" && m.horizon > 1 && m.areClouds(problem.Source, problem.Target) {
		p.space, p.clouds, p.horizon, m.horizon = Free, Clouds{b.Positions, b.Positions, b.Dimension, b.Variance}, m.horizon, 1
	}
	diameter, crossing := m.squaredDistances()
	if err := checkVariance(b.Variance, diameter*float64(m.horizon)); err != nil {
		return nil, err
	}
	if len(m.axes) == 1 && len(m.axes[0]) == 1 && diameter > 0 {
		p.line = m.axes[0][0]
	}
	sharpness := float64(m.horizon) / (2 * b.Variance)
	points := coordinates(b.Positions, b.Dimension)
	for k := range points {
		points[k] = p.inward(points[k])
	}
	p.row = gaussianRows(points, points, sharpness)
	p.steps, p.whole = m.products(sharpness)
	p.anneal(sharpness*crossing, func(softer float64) product {
		soft, sharpness := m, sharpness/softer
		// Steps that span the gaps add up to nearly one long step, which is near enough for a start.
		if p.line != nil && widestGap(p.line) < math.Sqrt(0.5/sharpness) {
			soft.horizon, sharpness = 1, sharpness/float64(m.horizon)
		}
		steps, whole := soft.products(sharpness)
		return whole.or(steps)
	})
	return p, nil
}

func checkPoints(key string, points []float64, dimension int) error {
	path := "reference.brownian." + key
	if dimension < 1 || len(points) == 0 || len(points)%dimension != 0 {
		return mdp.Invalid(path, "has %d coordinates. Give %d for each point, and at least one point.", len(points), dimension)
	}
	return mdp.CheckPoints(path, points, dimension)
}

// checkVariance takes the greatest squared distance of a step, times the number of steps.
func checkVariance(variance, reach float64) error {
	const path = "reference.brownian.variance"
	if !(variance > 0 && variance <= mdp.LargestInput*mdp.LargestInput) {
		return mdp.Invalid(path, "is %v. Give a number above 0, and no larger than 1e200.", variance)
	}
	if least := max(reach, 1e-200) / (2 * largestExponent); variance < least {
		return mdp.Invalid(path, "is %v, too small to compute with at these distances. Give %v or more.", variance, least*1.01)
	}
	return nil
}

// motion is Brownian motion on a grid, at any sharpness: the factor of −|x−y|² in a step's log.
type motion struct {
	grid
	states, horizon int
	progress        *mdp.Progress
}

// areClouds says whether the points are only where paths start or end. They are not if they form an even grid.
func (m *motion) areClouds(source, target []float64) bool {
	even := true
	for _, axis := range m.axes {
		even = even && len(axis) == 1 && len(axis[0]) > 2
		for k, x := range axis[0] {
			even = even && math.Abs(x-float64(k)*axis[0][1]) <= 1e-3*x
		}
	}
	return !even && slices.EqualFunc(source, target, func(p, q float64) bool { return (p > 0) != (q > 0) })
}

// squaredDistances returns about the most that a step can cover, and the least
// sum over the steps of a path that crosses the grid.
func (m *motion) squaredDistances() (diameter, crossing float64) {
	for _, axis := range m.axes {
		for _, points := range axis {
			width, hops := vec.MaxAbs(points), 0.0
			for k := 1; k < len(points); k++ {
				hops += (points[k] - points[k-1]) * (points[k] - points[k-1])
			}
			if len(axis) > 1 {
				hops = width * width
			}
			diameter, crossing = diameter+width*width, crossing+max(hops, width*width/float64(m.horizon))
		}
	}
	return diameter, crossing
}

func widestGap(line []float64) float64 {
	return floats.Distance(line[1:], line[:len(line)-1], math.Inf(1))
}

// gaussianRows returns the rows of K, each up to a factor, between points that have a list for each coordinate.
func gaussianRows(from, to [][]float64, sharpness float64) func(t, x int, logs []float64) ([]int32, []float64) {
	kernel, every := axisKernel{from: from, to: to, sharpness: sharpness}, vec.Counting(len(to[0]))
	return func(_, x int, logs []float64) ([]int32, []float64) {
		clear(logs)
		kernel.score(logs, logs, x, 0)
		return every, logs
	}
}
