"""Shows a small window, titled "dragsource", from which the file named on the command line can be dragged."""

import sys

import gi

gi.require_version("Gtk", "3.0")
gi.require_version("Gdk", "3.0")
from gi.repository import Gdk, GLib, Gtk


def give_file(_widget, _context, selection, _info, _time):
    selection.set_uris([GLib.filename_to_uri(sys.argv[1])])


handle = Gtk.EventBox()
handle.drag_source_set(Gdk.ModifierType.BUTTON1_MASK, [Gtk.TargetEntry.new("text/uri-list", 0, 0)], Gdk.DragAction.COPY)
handle.connect("drag-data-get", give_file)

window = Gtk.Window(title="dragsource", default_width=100, default_height=100)
window.add(handle)
window.move(1600, 0)
window.show_all()
Gtk.main()
