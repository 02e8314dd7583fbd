package mdp

// MostTransitions is how many transitions a model may store. The shim holds given
// models to it, and CheckStored those that are built here, whose size no shape tells.
const MostTransitions = 100_000_000

// CheckStored refuses to build more transitions than a model may store.
func CheckStored(path string, count int, remedy string) error {
	if count <= MostTransitions {
		return nil
	}
	return TooLarge(path, "would need at least %d transitions, and the limit is %d. %s", count, MostTransitions, remedy)
}
