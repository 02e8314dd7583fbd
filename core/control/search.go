package control

import (
	"cmp"
	"math"

	"gonum.org/v1/gonum/floats"

	"mdpbounds/core/internal/vec"
)

// search runs an ascent until it can tell the status.
//
// Beyond what is reachable F has no maximum, and the search turns to the proximal point method. A penalty of
// 1/w on the move of g trades the constraint for the cost (w/2)‖ρ_T − ν‖². Each time g settles, w is raised and
// the penalty is centred there. So ρ_T tends to the nearest law, and the moves of g line up with ρ_T − ν: the best proof.
type search struct {
	*ascent
	prover     *prover
	tolerance  float64
	iterations int
	// best is the point that has ended nearest to the target, with its miss and its residual.
	best                   []float64
	bestMiss, bestResidual float64
}

const (
	// defaultMaxIterations is several times what a target on the edge takes.
	defaultMaxIterations = 500
	// slackPerTolerance allows for a law that is only a limit, which rounding blurs.
	slackPerTolerance = 1000
	// The penalty is divided by loosening once the slope is down to settled times the error that the slack allows.
	loosening, settled, leastPenalty = 5, 0.2, 1e-15
	// Chasing a target further off than this leaves a g that is a worse start than 0.
	farAway = 1e-3
	// warmPatience is when a warm start is given up. One from near the edge can be far worse than none.
	warmPatience = 40
	// mostFailures in a row, each with more damping, mean that rounding bars the way.
	mostFailures = 6
	// Near the edge each digit can cost more than all before it. A round of effort there is this many steps, and about a second's work.
	edgeSteps, edgeEffort = 15, 1.2e9
)

func (s *search) run(limit *int) Status {
	budget := *cmp.Or(limit, new(defaultMaxIterations))
	warm, failures, atEdge := vec.MaxAbs(s.g) > 0, 0, 0
	for previous := 0.0; ; s.iterations++ {
		// While the residual falls fast there is no proof to find.
		if s.residual() > previous/4 || s.iterations >= budget {
			s.prover.try(s.gradient, s.g, s.direction)
		}
		if atEdge == 1 || s.iterations >= budget {
			s.prover.tryTails()
		}
		previous = s.residual()
		s.remember()
		// A target that is out of reach by much less than the tolerance can still be met, unless by its zeros.
		proved, hopeless := s.prover.margin > 0, s.prover.margin > s.tolerance/4 || s.prover.zeros
		near := limit == nil && s.bestResidual <= 0.9*s.allowedSlack()
		tired := limit == nil && min(float64(atEdge)/edgeSteps, s.work*s.productCost()/edgeEffort) >= s.patience(near)
		switch {
		case hopeless && s.slack() <= s.allowedSlack():
			return Unreachable
		case s.residual() <= s.tolerance:
			return Converged
		case tired || s.iterations >= budget || failures == mostFailures:
			switch s.returnToBest(); {
			case proved:
				return Unreachable
			case near:
				return NearlyConverged
			}
			return IterationLimit
		case warm && s.iterations == warmPatience && s.penalty == 0:
			s.begin(nil)
			s.ascent, failures = newAscent(s.dual), 0
		case s.penalty == 0 && s.needsPenalty():
			if s.prover.distance > farAway {
				s.begin(nil)
			} else {
				s.returnToBest()
			}
			s.penalty, s.newton.Damping, failures = vec.MaxAbs(s.gradient), firstDamping/100, 0
			copy(s.centre, s.g)
		}
		s.tail.states = s.tail.below(s.target, s.tailMass())
		s.progress.Report(math.Log(s.slack()/2) / math.Log(s.tolerance/2))
		if failures++; s.climb() {
			failures = 0
		}
		if s.nearEdge() {
			atEdge++
		}
	}
}

func (s *search) allowedSlack() float64 { return slackPerTolerance * s.tolerance }

// needsPenalty says whether the target is too far out of reach for the ascent itself to end within the slack.
// In a close case that shows as a g which runs away, as it does on zeros that cannot be kept off.
func (s *search) needsPenalty() bool {
	margin := s.prover.margin
	return margin > s.allowedSlack()/4 || margin > s.tolerance/4 && margin*vec.MaxAbs(s.g) > 1 || s.prover.zeros && s.nearEdge()
}

// patience is the rounds of effort to spend at the edge: the more, the less there is to show yet.
func (s *search) patience(near bool) float64 {
	switch proved := s.prover.margin > 0; {
	case proved && s.bestMiss <= s.allowedSlack():
		return 1
	case near || proved && s.penalty == 0:
		return 2
	}
	return 12
}

// tailMass is as much of the target as can be pooled, and still leave room for the present aim.
// Pooling can leave an error of twice the tail's mass in L1, or √2 times it in Euclidean distance.
func (s *search) tailMass() float64 {
	switch {
	case s.penalty > 0:
		return 0
	case s.prover.margin > 0 && s.bestMiss > s.allowedSlack():
		return 0.6 * s.allowedSlack()
	}
	return 0.4 * s.tolerance
}

// climb takes one iteration, and says whether the function rose.
func (s *search) climb() bool {
	if s.penalty == 0 {
		// IPF mends at once the ratios that Newton's method mends by a factor of e a step.
		s.fit(negligible / float64(len(s.g)))
		return s.residual() <= s.tolerance || s.step(s.tolerance/4)
	}
	rose := s.step(s.tolerance)
	if !rose || floats.Norm(s.slope, 2) <= settled*math.Sqrt(s.slack()*s.miss()) {
		vec.Subtract(s.centre, s.g, s.centre)
		s.prover.try(s.centre)
		copy(s.centre, s.g)
		s.penalty, s.newton.Damping = max(s.penalty/loosening, leastPenalty), s.newton.Damping/loosening
	}
	return rose
}

// miss is the Euclidean distance of ρ_T from the target, and slack bounds how much nearer any policy can end.
func (s *search) miss() float64  { return floats.Norm(s.gradient, 2) }
func (s *search) slack() float64 { return max(0, s.miss()-s.prover.distance) }

func (s *search) remember() {
	// Going back to a point rounds its g, and so blurs its policy.
	if blur := 0x1p-52 * vec.MaxAbs(s.g); s.best == nil || s.miss()+blur < s.bestMiss {
		s.best, s.bestMiss, s.bestResidual = append(s.best[:0], s.g...), s.miss()+blur, s.residual()+blur
	}
}

func (s *search) returnToBest() {
	if s.miss() > s.bestMiss {
		s.moveTo(s.best)
	}
}
