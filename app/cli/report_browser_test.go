package cli_test

import (
	"bytes"
	"context"
	"encoding/json"
	"html"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
)

// inspector shows report.html in a frame that may run no script, and writes down what the browser made of it.
const inspector = `<iframe src="report.html" sandbox="allow-same-origin" width="1000" height="800" onload="
	const page = this.contentDocument, all = query => [...page.querySelectorAll(query)];
	document.getElementById('result').textContent = JSON.stringify({
		Elements: all('*').map(e => e.localName),
		Attributes: all('*').flatMap(e => e.getAttributeNames()),
		DeadLinks: all('a').map(a => a.getAttribute('href')).filter(to => to[0] != '#' || !page.getElementById(to.slice(1))),
		Figures: all('svg').filter(e => e.getBoundingClientRect().height > 50).map(e => e.textContent),
		Text: page.body.innerText,
		Styled: this.contentWindow.getComputedStyle(page.body).maxWidth != 'none',
		Overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
	})"></iframe><pre id="result"></pre>`

// browse opens a file in headless Chromium, which can reach no host.
func browse(t *testing.T, path string, flags ...string) (stdout, stderr string) {
	t.Helper()
	browsers := []string{"chromium", "google-chrome"}
	i := slices.IndexFunc(browsers, func(name string) bool {
		_, err := exec.LookPath(name)
		return err == nil
	})
	if i < 0 {
		t.Skip("Chromium is not installed")
	}
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	defer cancel()
	// Chromium's own sandbox refuses to run as root, and in most containers.
	cmd := exec.CommandContext(ctx, browsers[i], append(flags, "--headless", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage",
		"--no-first-run", "--disable-background-networking", "--disable-component-update", "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND",
		"--enable-logging=stderr", "--user-data-dir="+t.TempDir(), (&url.URL{Scheme: "file", Path: filepath.ToSlash(path)}).String())...)
	var messages strings.Builder
	cmd.Stderr, cmd.WaitDelay = &messages, time.Minute
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v\n%s", err, &messages)
	}
	return string(out), messages.String()
}

func TestReportInABrowser(t *testing.T) {
	log := hostileLog(t)
	path, _, _ := writeReport(t, log, "cases/skip-chain.log")
	outer := filepath.Join(filepath.Dir(path), "inspector.html")
	if err := os.WriteFile(outer, []byte(inspector), 0o644); err != nil {
		t.Fatal(err)
	}
	dom, messages := browse(t, outer, "--dump-dom", "--allow-file-access-from-files")
	// The console tells of anything that the page tried to load or run.
	if strings.Contains(messages, ":CONSOLE") {
		t.Errorf("the browser complains:\n%s", messages)
	}
	var seen struct {
		Elements, Attributes, DeadLinks, Figures []string
		Text                                     string
		Styled                                   bool
		Overflow                                 int
	}
	_, answer, _ := strings.Cut(dom, `<pre id="result">`)
	if err := json.NewDecoder(strings.NewReader(html.UnescapeString(answer))).Decode(&seen); err != nil {
		t.Fatalf("%v in %s", err, dom)
	}
	active := regexp.MustCompile(`^(script|img|image|link|iframe|object|embed|use|foreignObject|on.*|src.*|xlink:href)$`)
	if i := slices.IndexFunc(append(seen.Elements, seen.Attributes...), active.MatchString); i >= 0 {
		t.Errorf("the page has %q", append(seen.Elements, seen.Attributes...)[i])
	}
	if !seen.Styled || seen.Overflow > 0 || len(seen.DeadLinks) > 0 || !slices.Contains(seen.Elements, "a") {
		t.Errorf("styled: %v, too wide by %d, dead links: %q", seen.Styled, seen.Overflow, seen.DeadLinks)
	}
	for _, text := range []string{"-XX:Flags=" + hostile, "::flip\"><script>", filepath.Base(log) + ":"} {
		if !strings.Contains(seen.Text, text) {
			t.Errorf("the page doesn't show %q", text)
		}
	}
	found := len(readCSV(t, run(t, "", "findings", log, "cases/skip-chain.log", "--csv")))
	if len(seen.Figures) != 1+found || !strings.Contains(strings.Join(seen.Figures, ""), "::flip\"><script>") {
		t.Errorf("want the chart and %d findings' figures, got %.80q", found, seen.Figures)
	}

	printed := filepath.Join(t.TempDir(), "report.pdf")
	browse(t, path, "--print-to-pdf="+printed)
	pdf, err := os.ReadFile(printed)
	if pages := bytes.Count(pdf, []byte("/Type /Page\n")); err != nil || pages < 2 || pages > 8 {
		t.Errorf("it prints on %d pages: %v", pages, err)
	}
}
