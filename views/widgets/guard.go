package widgets

import (
	"fmt"

	"fyne.io/fyne/v2"
)

// onFault belongs to the UI goroutine.
var onFault func(error)

// ReportFaults sets the function that Guard reports a panic to. Until it is set, Guard recovers nothing.
func ReportFaults(report func(error)) { onFault = report }

// Guard turns a panic into a report, so that the window outlives a fault in a view. Defer it wherever Fyne calls in.
func Guard() {
	if onFault == nil {
		return
	}
	if fault := recover(); fault != nil {
		onFault(Fault(fault))
	}
}

// Fault turns a panic's value into an error for the user.
func Fault(fault any) error { return fmt.Errorf("a fault in Hotlens stopped this: %v", fault) }

// Guarded returns an action that is safe to hand to Fyne.
func Guarded(action func()) func() {
	return func() {
		defer Guard()
		action()
	}
}

// GuardMenu makes the actions of a menu safe, and returns it.
func GuardMenu(menu *fyne.Menu) *fyne.Menu {
	for _, item := range menu.Items {
		if item.Action != nil {
			item.Action = Guarded(item.Action)
		}
		if item.ChildMenu != nil {
			GuardMenu(item.ChildMenu)
		}
	}
	return menu
}
