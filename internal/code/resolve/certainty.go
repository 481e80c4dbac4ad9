package resolve

// Certainty is how much is known of a reference.
type Certainty string

// The certainties.
const (
	Resolved Certainty = "resolved" // scopes, imports and types lead to the definition
	Possible Certainty = "possible" // the name matches, and nothing rules it out
)
