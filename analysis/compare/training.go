package compare

import (
	"cmp"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
)

// compareTraining lists the methods that only one cache has trained, and those that training took to another level.
func compareTraining(r *Report, before, after *aot.Map) {
	a, b := trainedMethods(before), trainedMethods(after)
	if !r.bothHave("which methods were trained", len(a) > 0, len(b) > 0) {
		return
	}
	found := len(r.Changes)
	for _, name := range keysOfBoth(a, b) {
		was, now := a[name], b[name]
		old, current := trainingLevel(was), trainingLevel(now)
		if old == current {
			continue
		}
		method := cmp.Or(now, was).Method
		change := Change{
			Kind: TrainingChanged, Effect: Better, Method: method, Name: method.Class, Before: was.Summary(), After: now.Summary(),
			Minor: jvm.InJDK(method.Class) || was != nil && now != nil && max(old, current) < trainedToTier4, weight: float64(max(old, current)), topic: topic{place: name},
		}
		if current < old {
			change.Effect = Worse
		}
		if was == nil {
			change.Kind = TrainingGained
		} else {
			change.Old.At = was.At
		}
		if now == nil {
			change.Kind = TrainingLost
		} else {
			change.New.At = now.At
		}
		r.Changes = append(r.Changes, change)
	}
	if len(r.Changes) > found {
		r.caveat("What is compiled in training depends on timing, so two trainings of one program differ in some methods too.")
	}
}

// trainedMethods goes by stable names. Of namesakes, such as the lambdas of one class, it keeps the one that got furthest.
func trainedMethods(m *aot.Map) map[string]*aot.TrainedMethod {
	methods := map[string]*aot.TrainedMethod{}
	for _, t := range m.Training().Methods {
		if name := stableName(t.Method); trainingLevel(t) > trainingLevel(methods[name]) {
			methods[name] = t
		}
	}
	return methods
}

// The levels to which training can take a method.
const untrained, trainedToProfile, trainedToC1, trainedToTier4 = 0, 1, 2, 3

func trainingLevel(t *aot.TrainedMethod) int {
	switch {
	case t == nil:
		return untrained
	case len(t.Tiers) == 0:
		return trainedToProfile
	case t.TopTier() < jit.TopTier:
		return trainedToC1
	}
	return trainedToTier4
}
