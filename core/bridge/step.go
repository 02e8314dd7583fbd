package bridge

import (
	"math"

	"mdpbounds/core/internal/newton"
	"mdpbounds/core/internal/vec"
	"mdpbounds/core/mdp"
)

const (
	// The damping is about the inverse of the longest step that Newton's method may take.
	firstDamping, leastDamping, mostDamping = 0.1, 1e-8, 1e3
	// mostProducts ends a linear solve that is taking too long. The step is then shorter, but as safe.
	mostProducts = 1000
)

// stepper is what one step leaves to the next, and its workspace.
type stepper struct {
	newton                                newton.Damped
	tridiagonal                           *tridiagonal
	previous, logRatio, ratio, correction []float64
	// before is log ψ_0 before the step, and fall is how far it has fallen.
	before, fall              []float64
	weight, damping, unsolved []float64
}

// step is a step of IPF, g += log(ν/ρ_T), with a correction toward the step of Newton's method.
// IPF alone raises F by KL(ν‖ρ_T) at least. It stands in for a step that gains less than
// half of that, so this converges wherever IPF does.
func (s *solver) step(tolerance float64) {
	for y, log := range s.logAim {
		if s.logRatio[y] = 0; log > logZero {
			s.logRatio[y] = log - s.end[y] - s.g[y]
		} else {
			s.g[y] = logZero
		}
	}
	s.newton.Damping = min(max(s.newton.Damping, leastDamping), mostDamping)
	s.findCorrection(tolerance)
	noise := 4 * s.rounding()
	needed, direction, rise := mdp.Expectation(s.aim, s.logRatio)/2-noise, s.correction, 0.0
	vec.Add(direction, direction, s.logRatio)
	// A centred step leaves ν·g as it was, so the rise is all in ψ_0.
	s.centre(direction)
	copy(s.previous, s.g)
	copy(s.before, s.start)
	s.newton.Advance(-mdp.Expectation(s.reached, direction), noise, func(length float64) (float64, float64) {
		vec.SumScaled(s.g, s.previous, length, direction)
		s.adopt()
		vec.Subtract(s.fall, s.before, s.start)
		rise = mdp.Expectation(s.source, s.fall)
		return rise, -mdp.Expectation(s.reached, direction)
	})
	if !(rise >= needed) {
		vec.Add(s.g, s.previous, s.centre(s.logRatio))
		s.adopt()
	}
}

// findCorrection sets correction to what Newton's step adds to IPF's. That step d solves
//
//	(1 + λ) d − M d = r,    r = ν/ρ_T − 1,    M d = E[ E[d(X_T) | X_0] | X_T ]
//
// where λ damps it while r is large. IPF's is the part that leaves out M. Weighted
// by ρ_T the system is symmetric, and a product with M is a sweep each way.
func (s *solver) findCorrection(tolerance float64) {
	r, d, n := s.ratio, s.correction, len(s.g)
	// Far from the solution, ν/ρ_T says little more than that it is large.
	const largestRatio = 2
	vec.Exp(r, s.logRatio, 0)
	for y := range r {
		r[y] = min(r[y], largestRatio)
	}
	vec.Shift(s.weight, s.reached, 1e-200)
	vec.Shift(r, r, -vec.Dot(r, s.weight))
	vec.Multiply(s.unsolved, r, s.weight)
	size := math.Sqrt(vec.Dot(r, s.unsolved))
	λ := max(s.newton.Damping*size, 1e-14)
	vec.Scale(s.damping, λ, s.weight)
	curvature := func(dst, v []float64) {
		vec.Subtract(dst, v, s.forward.mean(s.backward.mean(v)))
		vec.Multiply(dst, dst, s.weight)
	}
	unweight := func(dst, v []float64) { vec.Divide(dst, v, s.weight) }
	// Solve more closely as r falls, but not far past the tolerance.
	goal := size * min(0.3, max(math.Sqrt(size), 0.3*tolerance/s.miss))
	clear(d)
	solved := func() bool {
		unweight(s.scratch, s.unsolved)
		return vec.Dot(s.scratch, s.unsolved) <= goal*goal
	}
	s.solveLinear(curvature, unweight, solved)
	// With what is left unsolved, this is M d / (1 + λ) even at states too light to have been noticed.
	unweight(s.scratch, s.unsolved)
	longest := 1e3 / s.newton.Damping
	for y := range d {
		if d[y] += (s.scratch[y] - r[y]) / (1 + λ); !(math.Abs(d[y]) <= longest) {
			d[y] = math.Copysign(longest, d[y])
		}
	}
	s.work.progress.Spend(20 * n)
}
