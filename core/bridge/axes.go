package bridge

import (
	"math"
	"math/bits"
	"slices"

	"mdpbounds/core/internal/vec"
	"mdpbounds/core/mdp"
)

// products returns the kernels step by step and, where it is cheaper to apply, their whole product.
// The kernel of a grid is the product of its axes' kernels, which commute.
func (m *motion) products(sharpness float64) (steps, whole product) {
	var step, all [2][]factor
	shortened := false
	for _, axis := range slices.Backward(m.axes) {
		n := len(axis[0])
		lines, moves := m.states/n, m.axisMoves(axis, sharpness)
		// A power takes about 2·log T sweeps of n lines, and a solve about 16 sweeps of each step.
		last, repeats := moves, m.horizon-1
		if len(axis) == 1 && m.horizon > 2 && n <= largestPower && n*bits.Len(uint(m.horizon-1)) <= 8*lines*m.horizon {
			last, repeats, shortened = m.power(axis[0], sharpness), 0, true
		}
		for way := range moves {
			step[way] = append(step[way], onLines(moves[way], lines, true)...)
			all[way] = slices.Concat(all[way], slices.Repeat(onLines(moves[way], lines, false), repeats), onLines(last[way], lines, true))
		}
	}
	for range m.horizon {
		steps.add(step[0], step[1])
		m.progress.Spend(100)
	}
	if shortened {
		whole.add(all[0], all[1])
	}
	return steps, whole
}

// largestPower is the longest axis whose kernel may be tabulated.
const largestPower = 1024

func onLines(kernels []axisKernel, lines int, transposes bool) []factor {
	factors := make([]factor, len(kernels))
	for k, s := range kernels {
		s.lines, s.transposes = lines, transposes && k == len(kernels)-1
		factors[k] = &s
	}
	return factors
}

// axisMoves returns the factors of one step along an axis: backward, and then forward.
//
// A step that spans many points goes by way of a few even quadrature nodes z, since
//
//	exp(−c(x−y)²) ∝ ∫ exp(−2c(x−z)²) exp(−2c(z−y)²) dz
//
// and the trapezoid rule has the same tiny relative error for every x and y, however far apart.
func (m *motion) axisMoves(axis [][]float64, sharpness float64) [2][]axisKernel {
	// In standard deviations of a step: these keep that error, and the tails left out, below 1e-16.
	const spacing, margin = 0.36, 4.3
	n, deviation := len(axis[0]), math.Sqrt(0.5/sharpness)
	backward := []axisKernel{{height: n, width: n, from: axis, to: axis, sharpness: sharpness, unordered: len(axis) > 1}}
	if count := (axis[0][n-1]/deviation+2*margin)/spacing + 2; len(axis) == 1 && 2*count < float64(n) {
		nodes := [][]float64{make([]float64, int(count))}
		for k := range nodes[0] {
			nodes[0][k] = (float64(k)*spacing - margin) * deviation
		}
		backward = []axisKernel{
			{height: int(count), width: n, from: nodes, to: axis, sharpness: 2 * sharpness},
			{height: n, width: int(count), from: axis, to: nodes, sharpness: 2 * sharpness},
		}
	}
	return rowScaled(backward, m.progress)
}

// rowScaled scales a product of Gaussian factors so that each row sums to 1, and returns it with its transpose.
func rowScaled(backward []axisKernel, progress *mdp.Progress) [2][]axisKernel {
	scale, forward := make([]float64, backward[0].width), []axisKernel(nil)
	for _, f := range backward {
		scale = f.logSums(scale, progress)
		f.from, f.to, f.height, f.width = f.to, f.from, f.width, f.height
		forward = append(forward, f)
	}
	slices.Reverse(forward)
	vec.Scale(scale, -1, scale)
	backward[len(backward)-1].rowLog, forward[0].columnLog = scale, scale
	return [2][]axisKernel{backward, forward}
}

// power returns an axis's kernel over the whole horizon, and its transpose.
func (m *motion) power(points []float64, sharpness float64) [2][]axisKernel {
	n := len(points)
	base, weights := make([]float64, n*n), make([]float64, n)
	for x, centre := range points {
		row := base[x*n:][:n]
		vec.AddParabola(row, row, points, centre, -sharpness)
		vec.Shift(row, row, -normalize(weights, row))
		m.progress.Spend(8 * n)
	}
	times := func(left, right []float64) []float64 {
		product := &axisKernel{lines: n, height: n, width: n, logs: left, transposes: true}
		return stream([][]factor{{product}}, transposed(right, n, m.progress), m.progress, func(int, []float64) {})
	}
	power := base
	for bit := bits.Len(uint(m.horizon)) - 2; bit >= 0; bit-- {
		if power = times(power, power); m.horizon>>bit&1 == 1 {
			power = times(base, power)
		}
	}
	return [2][]axisKernel{{{height: n, width: n, logs: power}}, {{height: n, width: n, logs: transposed(power, n, m.progress)}}}
}

// transposed returns the transpose of a table with rows of the given width.
func transposed(table []float64, width int, progress *mdp.Progress) []float64 {
	flipped, height := make([]float64, len(table)), len(table)/width
	for x := range height {
		for y, value := range table[x*width:][:width] {
			flipped[y*height+x] = value
		}
		progress.Spend(5 * width)
	}
	return flipped
}
