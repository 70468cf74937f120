package desktop

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"
)

// folderEntry is a file or a folder that the chooser lists.
type folderEntry struct {
	name     string
	isFolder bool
	size     int64
	modified time.Time
}

// readFolder returns the way up, the folders and then the files, each by name.
func readFolder(ctx context.Context, folder string) ([]*folderEntry, error) {
	listed, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	var folders, files []*folderEntry
	if filepath.Dir(folder) != folder {
		folders = append(folders, &folderEntry{name: "..", isFolder: true})
	}
	for _, entry := range listed {
		switch info, err := os.Stat(filepath.Join(folder, entry.Name())); { // unlike entry.Info, it follows links
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case err != nil:
		case info.IsDir():
			folders = append(folders, &folderEntry{name: entry.Name(), isFolder: true, modified: info.ModTime()})
		default:
			files = append(files, &folderEntry{name: entry.Name(), size: info.Size(), modified: info.ModTime()})
		}
	}
	return append(folders, files...), nil
}

// splitTyped divides what was typed into a folder and the start of a name. As in an editor's prompt, a doubled slash
// or a tilde starts the path afresh, so one can be typed or pasted after what the entry holds.
func splitTyped(text string) (folder, name string) {
	text = filepath.ToSlash(text)
	if i := strings.LastIndex(text, "//"); i > 0 {
		text = text[i+1:]
	}
	if i := strings.LastIndex(text, ":/"); i > 0 && filepath.VolumeName(text[i-1:]) != "" {
		text = text[i-1:]
	}
	if home, err := os.UserHomeDir(); err == nil {
		if i := strings.LastIndex("/"+text, "/~/"); i >= 0 {
			text = home + text[i+1:]
		}
	}
	folder, name = filepath.Split(filepath.FromSlash(text))
	if absolute, err := filepath.Abs(folder); err == nil {
		folder = absolute
	}
	return folder, name
}

// startFolder returns the working folder or, if that is a root as it is for an app started by its icon, the home.
func startFolder() string {
	here, _ := os.Getwd()
	if home, err := os.UserHomeDir(); err == nil && (here == "" || filepath.Dir(here) == here) {
		return home
	}
	return here
}

// nearestFolder returns a folder or, if it is yet to be made or has gone, the nearest above it.
func nearestFolder(folder string) string {
	if _, err := os.Stat(folder); err != nil && filepath.Dir(folder) != folder {
		return nearestFolder(filepath.Dir(folder))
	}
	return folder
}

// places returns the folders worth a shortcut: the home, the working folder, those of recent files, and the drives.
func places(recent []string) (folders []string) {
	add := func(folder string, err error) {
		if err == nil && !slices.Contains(folders, folder) {
			folders = append(folders, folder)
		}
	}
	add(os.UserHomeDir())
	add(os.Getwd())
	for _, path := range recent {
		add(filepath.Dir(path), nil)
	}
	if runtime.GOOS != "windows" {
		add("/", nil)
		return folders
	}
	for letter := 'C'; letter <= 'Z'; letter++ {
		drive := string(letter) + `:\`
		_, err := os.Stat(drive)
		add(drive, err)
	}
	return folders
}
