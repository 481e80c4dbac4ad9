// Package usage takes the cause of a request that is wrong in any repository.
// It gives an error that callers can tell from a failure.
package usage

import (
	"errors"
	"fmt"
)

// Err matches every error of this package, through [errors.Is].
var Err = errors.New("wrong usage")

type wrong struct{ error }

func (wrong) Is(target error) bool { return target == Err }

// Errorf is [fmt.Errorf] for wrong usage.
func Errorf(format string, args ...any) error { return wrong{fmt.Errorf(format, args...)} }
