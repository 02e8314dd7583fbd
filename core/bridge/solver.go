package bridge

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"mdpbounds/core/internal/vec"
	"mdpbounds/core/mdp"
)

// solver maximises the concave dual of the bridge over g = log ψ_T:
//
//	F(g) = ν·g − μ·log ψ_0,    ∇F = ν − ρ_T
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
	obstacles

	// The law in hand: g, log ψ_0, log φ_0, log φ_T and ρ_T.
	g, start, f, end, reached []float64
	// miss is the L1 distance from reached to aim.
	miss       float64
	iterations int
	stepper
	scratch []float64
}

func newSolver(p *process, source, target []float64, progress *mdp.Progress) *solver {
	s := &solver{process: p, work: &workspace{progress: progress, room: keptWeights}, source: source, target: target, aim: target}
	s.backward.work, s.forward.work, s.newton.Progress = s.work, s.work, progress
	s.logSource, s.logAim = logOf(source), logOf(target)
	s.start, s.f, s.before, s.fall = make([]float64, p.starts), make([]float64, p.starts), make([]float64, p.starts), make([]float64, p.starts)
	for _, v := range []*[]float64{
		&s.g, &s.reached, &s.scratch, &s.previous, &s.logRatio, &s.ratio, &s.correction, &s.weight, &s.damping, &s.unsolved,
	} {
		*v = make([]float64, p.ends)
		progress.Spend(2 * p.ends)
	}
	return s
}

func (s *solver) use(p product) {
	s.backward.use(p.backward)
	s.forward.use(p.forward)
}

// adopt finds the law that g gives.
func (s *solver) adopt() {
	copy(s.start, s.backward.apply(s.g))
	fit(s.f, s.logSource, s.start)
	s.end = s.forward.apply(s.f)
	vec.Add(s.reached, s.g, s.end)
	normalize(s.reached, s.reached)
	s.miss = floats.Distance(s.reached, s.aim, 1)
	s.work.progress.Spend(12 * len(s.g))
}

// centre keeps v small where the mass is. A constant in g changes nothing but the rounding.
func (s *solver) centre(v []float64) []float64 {
	vec.Shift(v, v, -mdp.Expectation(s.aim, v))
	return v
}

// iterate steps until the law is settled, the count of iterations is most, or the digits run out.
func (s *solver) iterate(tolerance float64, most int) {
	// Once the miss is this near to rounding, this many steps without progress end the search.
	const nearRounding, patience = 16, 8
	s.newton.Damping = firstDamping
	best, sinceBest := s.miss, 0
	for s.iterations < most && !s.settled(tolerance) {
		before := s.miss
		s.step(tolerance)
		s.iterations++
		if s.miss > before/2 && s.findNearest() {
			s.miss = floats.Distance(s.reached, s.aim, 1)
		}
		if sinceBest++; s.miss < 0.9*best {
			best, sinceBest = s.miss, 0
		} else if sinceBest > patience && s.miss < nearRounding*s.rounding() {
			return
		}
		s.work.progress.Report(math.Log(s.miss/2) / math.Log(min(tolerance, 1)/2))
	}
}

// polishingEffort is about a second's work. The nearest law to an unreachable target lies on many edges
// at once, and its last digits can cost far more than that. A miss of 1% of the shortfall then serves.
const polishingEffort = 1e9

// settled says whether the law is within tolerance of the target, or of the nearest law to an unreachable one.
// It leaves a margin for rounding, since the residual is measured afresh on the law returned.
func (s *solver) settled(tolerance float64) bool {
	goal := 0.9 * tolerance
	if s.proof == nil {
		return s.miss <= goal
	}
	if floats.Distance(s.reached, s.target, 1) <= goal {
		return true
	}
	if s.work.effort > polishingEffort {
		goal = max(goal, 2*(s.proof.Needed-s.proof.Available)/100)
	}
	return s.miss <= goal && s.proof.exceeds(tolerance)
}

// rounding is about the error that the size of the potentials puts into a marginal, or into F.
func (s *solver) rounding() float64 {
	return 0x1p-52 * (meanSize(s.aim, s.g) + meanSize(s.source, s.start) + 4 + math.Sqrt(float64(len(s.g)+len(s.backward.links))))
}
