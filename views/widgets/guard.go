package widgets

import (
	"fmt"

	"fyne.io/fyne/v2"
)

// onFault belongs to the UI goroutine.
var onFault func(error)

// ReportFaults names who is told when the code behind a widget panics. Until it is called, a panic goes on.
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

// Fault words a panic for the user.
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
