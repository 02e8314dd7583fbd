// Package learn turns a log into a model, with errors that hold at a stated confidence.
// They hold at all times, and whatever chose the actions. docs/learning.md has the proofs.
package learn

import (
	"cmp"
	"math"
	"slices"

	"mdpbounds/core/ambiguity"
	"mdpbounds/core/mdp"
	"mdpbounds/core/uncertainty"
)

// DefaultConfidence is the chance that the errors hold, unless the user asks for another.
const DefaultConfidence = 0.95

// Data is a model with observations in place of its stages. A call takes over its slices.
type Data struct {
	mdp.Spec
	// One of Counts and Steps holds the observations.
	Counts *mdp.Rows
	Steps  *Steps
	// Costs are known. If they are nil they are learned from Steps.
	Costs *mdp.Costs
	// Range is the least and the most that a step can pay, in the model's sense. If it is nil the log's own extremes serve.
	Range []float64
	// Absorbing lists the states that are known never to be left.
	Absorbing []int32
	// Support is not 0 at the steps that can happen. SeenSupport says that those of a tried pair are the ones seen.
	Support     *mdp.Rows
	SeenSupport bool
	// StatesFromLog says that nothing but the log gave the states.
	StatesFromLog bool
}

// Options has a default for each field that is left zero.
type Options struct {
	Confidence float64
	// Distance is ambiguity.KL by default, or ambiguity.TV.
	Distance ambiguity.Kind
	Progress *mdp.Progress
}

// Estimate is the empirical model. With the stated confidence, all its errors hold at once.
type Estimate struct {
	Model      *mdp.Model
	Confidence float64
	Distance   ambiguity.Kind
	// Radius bounds each pair's distance from its true row.
	Radius []float64
	// Variation is a total variation for each pair that this serves better, whose Radius is then
	// endless, and 1 for the others. It is nil if there is none.
	Variation []float64
	// Support is nil if any step can happen.
	Support *mdp.Rows
	// CostLow and CostHigh limit each pair's true mean cost minus the model's. They are nil if the costs are known.
	CostLow, CostHigh []float64
	// Assumptions are sentences on what was taken from the log, and not proved.
	Assumptions []string
}

// Learn makes the estimate.
func Learn(data Data, options Options) (*Estimate, error) {
	t, err := readData(data, options.Progress)
	if err != nil {
		return nil, err
	}
	return t.estimate(options)
}

// Errors returns the errors, for package bounds.
func (e *Estimate) Errors() *uncertainty.Errors {
	cost := uncertainty.Limits{Low: e.CostLow, High: e.CostHigh}.InSense(e.Model)
	return &uncertainty.Errors{
		Stages:   []uncertainty.StageErrors{{Cost: uncertainty.Deviation{Low: cost.Low, High: cost.High}, Transitions: uncertainty.Deviation{Size: e.Radius}}},
		Distance: e.Distance, Variation: e.Variation, Support: e.Support, SameStates: true, Confidence: e.Confidence, Assumptions: e.Assumptions,
	}
}

// isOpen says whether a pair is allowed, and the episode goes on there.
func (e *Estimate) isOpen(pair int) bool {
	return e.Model.Stage(0).Allows(pair) && !e.Model.Endings.Has(pair/e.Model.Actions)
}

func readData(data Data, progress *mdp.Progress) (*tally, error) {
	t, err := newTally(data, progress)
	if err == nil {
		err = t.readPayoffs()
	}
	return t, mdp.Within("data", err)
}

func (t *tally) estimate(options Options) (*Estimate, error) {
	e := &Estimate{Confidence: cmp.Or(options.Confidence, DefaultConfidence), Distance: cmp.Or(options.Distance, ambiguity.KL), Assumptions: t.assumptions()}
	if !(e.Confidence > 0 && e.Confidence < 1) {
		return nil, mdp.Invalid("options.confidence", "is %v. Give a number above 0 and below 1, such as 0.95.", e.Confidence)
	}
	if e.Distance != ambiguity.KL && e.Distance != ambiguity.TV {
		return nil, mdp.Invalid("options.ipm", `is "%s". Give "kl" or "tv".`, string(e.Distance))
	}
	var err error
	if e.Model, err = t.model(); err != nil {
		return nil, mdp.Within("data", err)
	}
	if t.SeenSupport {
		e.Support = ambiguity.OwnSupport(e.Model.Stage(0))
	} else if t.support != nil {
		e.Support = t.support.Rows()
	}
	t.setErrors(e, t.samples)
	return e, nil
}

const (
	// costShare is the share of the risk that goes to the costs, where they are learned.
	costShare = 0.5
	// variationShare is the share of a row's risk that goes to its second radius.
	variationShare = 0.1
)

// setErrors gives the errors after so many samples of each pair, in the proportions seen. Where
// none was seen, more samples are taken to be all alike, and to cost the worst.
func (t *tally) setErrors(e *Estimate, samples []float64) {
	uncertain := 0.0
	for pair := range samples {
		if e.isOpen(pair) && (t.paid != nil || !t.stays[pair/t.Actions]) {
			uncertain++
		}
	}
	// The pairs share the risk equally.
	risk := (1 - e.Confidence) / max(1, uncertain)
	rowRisk := risk
	e.Radius, e.Variation = make([]float64, len(samples)), nil
	if t.paid != nil {
		rowRisk, e.CostLow, e.CostHigh = risk*(1-costShare), make([]float64, len(samples)), make([]float64, len(samples))
	}
	known := &knownRadii{risk: rowRisk}
	for pair, n := range samples {
		if !e.isOpen(pair) {
			continue
		}
		t.setRadius(e, pair, n, known)
		switch {
		case t.paid == nil:
		case n < 1:
			e.CostLow[pair] = margin * (t.low - t.high)
		default:
			paid := cmp.Or(t.paid[pair], payoffs{1, t.high, 0, t.high, t.high})
			e.CostLow[pair], e.CostHigh[pair] = paid.scaledTo(n).meanError(t.low, t.high, risk*costShare)
			t.progress.Spend(500)
		}
	}
}

func (t *tally) setRadius(e *Estimate, pair int, n float64, known *knownRadii) {
	counts, tried := t.seen.Row(pair).Probabilities, t.samples[pair]
	if tried == 0 {
		counts, tried = []float64{1}, 1
	}
	seen, possible := float64(len(counts)), float64(t.possible(pair))
	t.progress.Spend(300 + 4*len(counts))
	switch {
	case possible == 1:
	case n < 1 && e.Distance == ambiguity.TV:
		e.Radius[pair] = 1
	case n < 1:
		e.Radius[pair] = math.Inf(1)
	case e.Distance == ambiguity.TV:
		e.Radius[pair] = variationRadius(n, seen, possible, known.risk)
	default:
		inverses, spread := 0.0, 1.0
		for _, count := range counts {
			share := count / tried
			inverses, spread = inverses+1/(share*n), spread-share*share
		}
		delta, moved := known.both(n, seen, possible, inverses)
		// This is about what each ball can add to a mean of values that span 1, and are scattered with a deviation of ⅓.
		if e.Radius[pair] = delta; 2*seen > possible && moved < min(0.5, math.Sqrt(2*delta*max(0, spread))/3) {
			if e.Variation == nil {
				e.Variation = slices.Repeat([]float64{1}, len(e.Radius))
			}
			e.Radius[pair], e.Variation[pair] = math.Inf(1), moved
		}
	}
}

func (t *tally) assumptions() (sentences []string) {
	if t.paid != nil {
		low, high, source := t.low, t.high, ""
		if t.Reward {
			low, high = 0-high, 0-low
		}
		if t.Range == nil {
			source = " Those are the log's own extremes: if a step that it missed could pay more or less, give the range."
		}
		sentences = append(sentences, mdp.Format("Every step's %s lies from %v to %v.%s", t.sense(), low, high, source))
	}
	if t.StatesFromLog {
		sentences = append(sentences, mdp.Format("The log shows every state and action that can occur: %d states and %d actions. If there are more, list them all.", t.States, t.Actions))
	}
	if t.SeenSupport {
		sentences = append(sentences, "A pair that was tried can lead only to the states that it led to in the log.")
	}
	if len(t.Absorbing) > 0 {
		sentences = append(sentences, "The states listed as absorbing are never left.")
	}
	return sentences
}
