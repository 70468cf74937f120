package record

import (
	"archive/zip"
	"bytes"
	"cmp"
	_ "embed"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

//go:embed HotlensResolver.java
var agentSource []byte

const agentClass = "HotlensResolver"

func (p *Plan) agentFile(extension string) string { return p.staged(agentClass + extension) }

// planAgent adds the step that builds the agent, without which -Xcomp leaves a trap at each class that a method has
// yet to use, and gives no listing of a method that is only inlined. It returns the flags that load the agent.
func (p *Plan) planAgent(pattern string) []string {
	java, _ := filepath.EvalSymlinks(p.JVM.Path)
	javac, err := exec.LookPath(filepath.Join(filepath.Dir(java), "javac"))
	obstacle := ""
	switch {
	case p.harness != nil:
		obstacle = "JMH's forks find their benchmarks by reflection"
	case p.launch.mainClass == "":
		obstacle = "the command names no compiled main class"
	case err != nil:
		obstacle = "there is no javac beside " + p.JVM.Path
	}
	if obstacle != "" {
		p.Notices = append(p.Notices, "classes can't be resolved ahead, since "+obstacle+`; expect "unloaded" traps`)
		return nil
	}
	p.buildAgent = &Step{Title: "Building the agent that resolves classes ahead", Command: []string{javac, p.agentFile(".java")}}
	class, method, _ := strings.Cut(strings.NewReplacer("*", "", "/", ".").Replace(pattern), "::")
	flags := []string{"-javaagent:" + p.agentFile(".jar") + "=" + p.launch.mainClass + "," + cmp.Or(class, method)}
	if p.JVM.Feature > 8 {
		for _, name := range []string{"java.lang", "java.lang.invoke", "jdk.internal.reflect"} {
			flags = append(flags, "--add-opens=java.base/"+name+"=ALL-UNNAMED")
		}
	}
	return flags
}

// writeAgent writes the agent's source, and a jar that points to the folder where javac will put its class.
func (p *Plan) writeAgent() error {
	var jar bytes.Buffer
	archive := zip.NewWriter(&jar)
	manifest, err := archive.Create("META-INF/MANIFEST.MF")
	if err != nil {
		return err
	}
	_, err = io.WriteString(manifest, "Manifest-Version: 1.0\nPremain-Class: "+agentClass+"\nClass-Path: ./\n")
	if err := errors.Join(err, archive.Close()); err != nil {
		return err
	}
	return errors.Join(os.WriteFile(p.agentFile(".jar"), jar.Bytes(), 0o600), os.WriteFile(p.agentFile(".java"), agentSource, 0o600))
}
