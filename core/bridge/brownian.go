package bridge

import (
	"math"
	"math/bits"
	"slices"

	"mdpbounds/core/kernel"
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
}

const (
	// largestExponent is where a log of a weight has no digits left after the point.
	largestExponent = 1e15
	// easyCost is the log of the unlikeliest move at which a solve needs no softer start.
	easyCost = 300
	// softening is the ratio of one variance to the next on the way down.
	softening = 4
)

func (b Brownian) prepare(horizon int, pace *kernel.Pace) (*process, error) {
	var width []int
	if b.Dimension > 1 {
		width = []int{b.Dimension}
	}
	if err := mdp.CheckFinite("brownian.positions", b.Positions, width...); err != nil {
		return nil, err
	}
	if !(b.Variance > 0 && b.Variance <= mdp.LargestInput) {
		return nil, mdp.Invalid("brownian.variance", "is %v. Give a number above 0, and no larger than 1e100.", b.Variance)
	}
	m := motion{grid: newGrid(b.Positions, b.Dimension, pace), states: len(b.Positions) / b.Dimension, horizon: horizon, pace: pace}
	sharpness := float64(horizon) / (2 * b.Variance)
	diameter, crossing := m.squaredDistances()
	if least := max(diameter, 1e-200) * float64(horizon) / (2 * largestExponent); b.Variance < least {
		return nil, mdp.Invalid("brownian.variance", "is %v, too small to compute with at these distances. Give %v or more.", b.Variance, least*1.01)
	}
	p := &process{place: m.place, row: m.rows(sharpness)}
	p.steps, p.leap = m.products(sharpness)
	for cost := sharpness * crossing; cost > easyCost; cost /= softening {
		p.softenings++
	}
	p.softened = func(times int) product {
		steps, leap := m.products(sharpness / math.Pow(softening, float64(times)))
		return leap.or(steps)
	}
	return p, nil
}

// motion is Brownian motion on a grid, at any sharpness: the factor of −|x−y|² in a step's log.
type motion struct {
	grid
	states, horizon int
	pace            *kernel.Pace
}

// squaredDistances returns about the most that a step can cover, and the least
// sum over the steps of a path that crosses the grid.
func (m *motion) squaredDistances() (diameter, crossing float64) {
	for _, axis := range m.axes {
		for _, points := range axis {
			width, hops := kernel.MaxAbs(points), 0.0
			for k := 1; k < len(points) && len(axis) == 1; k++ {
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

// rows returns the rows of K, each up to a factor.
func (m *motion) rows(sharpness float64) func(t, x int, logs []float64) ([]int32, []float64) {
	var every []int32
	var along []float64
	return func(_, x int, logs []float64) ([]int32, []float64) {
		if every == nil {
			every, along = counting(m.states), make([]float64, m.states)
		}
		logs[0] = 0
		filled := 1
		for _, axis := range slices.Backward(m.axes) {
			n := len(axis[0])
			clear(along[:n])
			for _, points := range axis {
				kernel.AddParabola(along[:n], along[:n], points, points[x%n], -sharpness)
			}
			if filled == 1 {
				copy(logs, along[:n])
			}
			for k := n - 1; k >= 0 && filled > 1; k-- {
				kernel.Shift(logs[k*filled:][:filled], logs[:filled], along[k])
			}
			x, filled = x/n, filled*n
		}
		return every, logs[:filled]
	}
}

// products returns the kernels step by step and, where it is cheaper to apply, their whole product.
// The kernel of a grid is the product of its axes' kernels, which commute.
func (m *motion) products(sharpness float64) (steps, leap product) {
	var step, whole [2][]factor
	shortened := false
	for _, axis := range slices.Backward(m.axes) {
		n := len(axis[0])
		lines, moves := m.states/n, m.axisMoves(axis, sharpness)
		// A power takes about 2·log T sweeps of n lines, and a solve about 16 sweeps of each step.
		short := len(axis) == 1 && m.horizon > 2 && n <= largestPower && n*bits.Len(uint(m.horizon-1)) <= 8*lines*m.horizon
		var power [2][]float64
		if short {
			power, shortened = m.power(axis[0], sharpness), true
		}
		for way, slides := range moves {
			step[way] = append(step[way], onLines(slides, lines, true)...)
			if short {
				whole[way] = append(whole[way], &slide{lines: lines, height: n, width: n, logs: power[way], turns: true})
			} else if len(m.axes) > 1 {
				whole[way] = append(whole[way], slices.Repeat(onLines(slides, lines, false), m.horizon-1)...)
				whole[way] = append(whole[way], onLines(slides, lines, true)...)
			}
		}
	}
	for range m.horizon {
		steps.add(step[0], step[1])
	}
	if shortened {
		leap.add(whole[0], whole[1])
	}
	return steps, leap
}

// largestPower is the longest axis whose kernel may be tabulated.
const largestPower = 1024

func onLines(slides []slide, lines int, turns bool) []factor {
	factors := make([]factor, len(slides))
	for k, s := range slides {
		s.lines, s.turns = lines, turns && k == len(slides)-1
		factors[k] = &s
	}
	return factors
}

// axisMoves returns the factors of one step along an axis: backward, and then forward.
//
// A step that spans many points goes by way of a few even relay points z, since
//
//	exp(−c(x−y)²) ∝ ∫ exp(−2c(x−z)²) exp(−2c(z−y)²) dz
//
// and the trapezoid rule has the same tiny relative error for every x and y, however far apart.
func (m *motion) axisMoves(axis [][]float64, sharpness float64) [2][]slide {
	// In standard deviations of a step: these keep that error, and the tails left out, below 1e-16.
	const spacing, margin = 0.36, 4.3
	n, deviation := len(axis[0]), math.Sqrt(0.5/sharpness)
	backward := []slide{{height: n, width: n, from: axis, to: axis, sharpness: sharpness}}
	if count := (axis[0][n-1]/deviation+2*margin)/spacing + 2; len(axis) == 1 && 2*count < float64(n) {
		relay := [][]float64{make([]float64, int(count))}
		for k := range relay[0] {
			relay[0][k] = (float64(k)*spacing - margin) * deviation
		}
		backward = []slide{
			{height: int(count), width: n, from: relay, to: axis, sharpness: 2 * sharpness},
			{height: n, width: int(count), from: axis, to: relay, sharpness: 2 * sharpness},
		}
	}
	scale := stream([][]factor{onLines(backward, 1, false)}, make([]float64, n), m.pace, nil)
	kernel.Scale(scale, -1, scale)
	forward := slices.Clone(backward)
	backward[len(backward)-1].rowLog, forward[0].columnLog = scale, scale
	return [2][]slide{backward, forward}
}

// power returns the logs of an axis's kernel over the whole horizon, and of its transpose.
func (m *motion) power(points []float64, sharpness float64) [2][]float64 {
	n := len(points)
	base, weights := make([]float64, n*n), make([]float64, n)
	for x, centre := range points {
		row := base[x*n:][:n]
		kernel.AddParabola(row, row, points, centre, -sharpness)
		kernel.Shift(row, row, -normalize(weights, row))
		m.pace.Spend(8 * n)
	}
	times := func(left, right []float64) []float64 {
		product := &slide{lines: n, height: n, width: n, logs: left, turns: true}
		return stream([][]factor{{product}}, transposed(right, n), m.pace, nil)
	}
	power := base
	for bit := bits.Len(uint(m.horizon)) - 2; bit >= 0; bit-- {
		if power = times(power, power); m.horizon>>bit&1 == 1 {
			power = times(base, power)
		}
	}
	return [2][]float64{power, transposed(power, n)}
}

func transposed(square []float64, n int) []float64 {
	flipped := make([]float64, n*n)
	for x := range n {
		for y, value := range square[x*n:][:n] {
			flipped[y*n+x] = value
		}
	}
	return flipped
}
