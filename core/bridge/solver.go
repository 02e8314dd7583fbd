package bridge

import (
	"math"
	"slices"

	"mdpbounds/core/kernel"
	"mdpbounds/core/newton"
)

// solver maximises the concave dual of the bridge over g = log ψ_T:
//
//	F(g) = ν·g − μ·log ψ_0,    ∇F = ν − ρ_T,    −∇²F d = ρ_T · (d − E[E[d(X_T) | X_0] | X_T])
//
// The law that any g gives starts at μ, so only its end is ever wrong.
type solver struct {
	*process
	work              *workspace
	backward, forward sweep
	source, logSource []float64
	target            []float64
	// aim is the target or, once that is proved unreachable, the nearest law that may be reachable.
	aim, logAim []float64
	// share is aim over target, before the mass of stranded starts is added.
	share []float64
	// stranded is the log of the law in which the starts that reach no state of the target end.
	stranded []float64
	proof    *Proof

	// The law in hand: g, log ψ_0, log φ_0, log φ_T and ρ_T.
	g, start, f, end, reached []float64
	// miss is the L1 distance from reached to aim.
	miss float64

	// caution scales the damping of Newton's method.
	caution               float64
	iterations            int
	conjugate             newton.Conjugate
	ratio, bend, previous []float64
	weight, rest          []float64
}

func newSolver(p *process, source, target []float64, pace *kernel.Pace) *solver {
	s := &solver{process: p, work: &workspace{pace: pace, room: keptWeights}, source: source, target: target, aim: target}
	s.backward.work, s.forward.work, s.conjugate.Pace = s.work, s.work, pace
	s.logSource, s.logAim = logOf(source), logOf(target)
	for _, v := range []*[]float64{&s.g, &s.start, &s.f, &s.reached, &s.ratio, &s.bend, &s.previous, &s.weight, &s.rest} {
		*v = make([]float64, len(source))
	}
	return s
}

func (s *solver) use(p product) {
	s.backward.use(p.backward)
	s.forward.use(p.forward)
}

// evaluate finds the law that g gives.
func (s *solver) evaluate() {
	s.adopt(s.backward.apply(s.g))
}

// adopt finishes an evaluation whose backward sweep gave start.
func (s *solver) adopt(start []float64) {
	copy(s.start, start)
	fit(s.f, s.logSource, s.start)
	s.end = s.forward.apply(s.f)
	kernel.Add(s.reached, s.g, s.end)
	normalize(s.reached, s.reached)
	s.miss = distance(s.reached, s.aim)
	s.work.pace.Spend(12 * len(s.g))
}

// fitTarget takes a step of IPF from the forward potential end.
func (s *solver) fitTarget(end []float64) {
	fit(s.g, s.logAim, end)
	s.centre()
	s.evaluate()
}

// centre keeps g small where the mass is. A constant changes nothing but the rounding.
func (s *solver) centre() { kernel.Shift(s.g, s.g, -expectation(s.aim, s.g)) }

// solve runs until the law is within tolerance of the target, or of the nearest law that can be reached.
func (s *solver) solve(warm []float64, goal float64, most int) {
	last, pace := s.leap.or(s.steps), s.work.pace
	s.use(last)
	if s.reach != nil {
		s.evaluate()
		s.dropImpossible()
	}
	if warm != nil && s.resume(warm, goal, most) {
		s.iterate(goal, most)
		return
	}
	levels := float64(s.softenings + 2)
	for times := s.softenings; times >= 0; times-- {
		tolerance, limit := goal, most
		if times > 0 {
			tolerance, limit = max(tolerance, roughTolerance), min(most, s.iterations+roughIterations)
			s.use(s.softened(times))
		} else if s.softenings > 0 {
			s.use(last)
		}
		if times < s.softenings {
			s.sharpen()
		} else if s.reach == nil {
			s.fitTarget(s.forward.apply(s.logSource))
		} else {
			s.fitTarget(s.end)
		}
		done := float64(s.softenings - times)
		pace.Part(done/levels, (done+1+float64(1-min(1, times)))/levels, func() { s.iterate(tolerance, limit) })
	}
}

// A softened problem only gives the next one its start.
const (
	roughTolerance  = 1e-2
	roughIterations = 20
)

// sharpen carries g over to the next smaller variance. As that falls, g − ½ log ν grows like its inverse.
func (s *solver) sharpen() {
	for y, log := range s.logAim {
		if log > never {
			s.g[y] = softening*s.g[y] - (softening-1)*log/2
		}
	}
	s.centre()
	s.evaluate()
}

// resume starts from an earlier log φ_T, and says whether that is better than starting afresh.
func (s *solver) resume(warm []float64, tolerance float64, most int) bool {
	for y := range warm {
		// States that the earlier law could not reach tell nothing.
		if s.reach != nil && (warm[y] == never || s.end[y] == never) {
			warm[y] = s.end[y]
		} else if warm[y] == never {
			return false
		}
	}
	s.fitTarget(warm)
	if s.softenings == 0 {
		return true
	}
	const patience = 8
	s.iterate(max(tolerance, roughTolerance/10), min(most, patience))
	return s.miss <= roughTolerance || s.iterations == most
}

func (s *solver) iterate(tolerance float64, most int) {
	s.caution = 1
	best, sinceBest := s.miss, 0
	for s.iterations < most && !s.settled(tolerance) {
		before := s.miss
		s.step(tolerance)
		s.iterations++
		if s.reach != nil && s.miss > before/2 && s.miss > tolerance && s.findNearest() {
			s.miss = distance(s.reached, s.aim)
		}
		if sinceBest++; s.miss < 0.9*best {
			best, sinceBest = s.miss, 0
		} else if sinceBest > 8 && s.miss < 16*s.rounding() {
			return
		}
		s.work.pace.Report(math.Log(s.miss/2) / math.Log(min(tolerance, 1)/2))
	}
}

func (s *solver) settled(tolerance float64) bool {
	if s.proof == nil {
		return s.miss <= tolerance
	}
	return distance(s.reached, s.target) <= tolerance || (s.miss <= tolerance && s.proof.exceeds(tolerance))
}

// rounding is about the error that the size of the potentials puts into a marginal, or into F.
func (s *solver) rounding() float64 {
	kernel.Abs(s.rest, s.g)
	size := expectation(s.aim, s.rest)
	kernel.Abs(s.rest, s.start)
	return 0x1p-52 * (size + expectation(s.source, s.rest) + 4 + math.Sqrt(float64(len(s.g)+len(s.backward.links))))
}

// step is a step of IPF, g += log(ν/ρ_T), bent toward the step of Newton's method.
// IPF alone raises F by KL(ν‖ρ_T) at least. The bend shrinks until the step gains
// half of that, so this converges wherever IPF does.
func (s *solver) step(tolerance float64) {
	for y, log := range s.logAim {
		if s.ratio[y] = 0; log > never {
			s.ratio[y] = log - s.end[y] - s.g[y]
		} else {
			s.g[y] = never
		}
	}
	s.findBend(tolerance)
	needed := expectation(s.aim, s.ratio)/2 - 4*s.rounding()
	copy(s.previous, s.g)
	const tries = 4
	for try := 0; ; try++ {
		if try == tries {
			clear(s.bend)
		}
		kernel.Add(s.rest, s.ratio, s.bend)
		kernel.Shift(s.rest, s.rest, -expectation(s.aim, s.rest))
		kernel.Add(s.g, s.previous, s.rest)
		start := s.backward.apply(s.g)
		kernel.Subtract(s.rest, s.start, start)
		if gain := expectation(s.source, s.rest); gain >= needed || try == tries {
			if s.adopt(start); try == 0 {
				s.caution = max(s.caution/4, 1e-8)
			}
			return
		}
		s.caution = min(s.caution*3, 1e3)
		kernel.Scale(s.bend, 0.3, s.bend)
	}
}

// findBend sets bend to what Newton's step adds to IPF's. With M the double
// conditional mean in the Hessian and r = ν/ρ_T − 1, that step solves
//
//	d = r + M d / (1 + λ)
//
// and the damping λ keeps it short while r is large.
func (s *solver) findBend(tolerance float64) {
	// Far from the solution, r says little more than its sign.
	const largestRatio = 2
	r, d := slices.Clone(s.ratio), s.bend
	kernel.Exp(r, r, 0)
	for y := range r {
		if r[y] > largestRatio {
			r[y] = largestRatio
		}
	}
	kernel.Shift(s.weight, s.reached, 1e-200)
	kernel.Shift(r, r, -kernel.Dot(r, s.weight))
	kernel.Multiply(s.rest, r, s.weight)
	size := math.Sqrt(kernel.Dot(r, s.rest))
	damping := max(s.caution*size, 1e-14)
	hessian := func(dst, v []float64) {
		kernel.Scale(dst, -1/(1+damping), s.forward.mean(s.backward.mean(v)))
		kernel.Add(dst, dst, v)
		kernel.Multiply(dst, dst, s.weight)
	}
	unweight := func(dst, v []float64) { kernel.Divide(dst, v, s.weight) }
	goal, left := size*min(0.3, max(math.Sqrt(size), 0.3*tolerance/s.miss)), make([]float64, len(r))
	clear(d)
	s.conjugate.Solve(d, s.rest, hessian, unweight, mostProducts, func() bool {
		unweight(left, s.rest)
		return kernel.Dot(left, s.rest) <= goal*goal
	})
	// Adding what is left over gives M d / (1 + λ) + r, which mends states too light to have been noticed.
	unweight(left, s.rest)
	bound := largestRatio / damping
	for y := range d {
		if d[y] += left[y] - r[y]; !(math.Abs(d[y]) <= bound) {
			d[y] = 0
		}
	}
}

// mostProducts ends a linear solve that is taking too long. The step is then shorter, but as safe.
const mostProducts = 1000
