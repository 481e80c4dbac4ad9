package cli

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/pflag"

	"github.com/dossier/dossier"
	"github.com/dossier/dossier/internal/front/report"
	"github.com/dossier/dossier/internal/review/forge"
)

const postHelp = `--post writes to a pull request. In a forge's own CI it finds that by itself;
elsewhere give --forge, --forge-url and --pull. The token is DOSSIER_FORGE_TOKEN.`

// postFlags are the flags that name a pull request. There is none for the token, which other users could see.
type postFlags struct {
	set  *pflag.FlagSet
	post bool
	to   dossier.PostRequest
}

func addPostFlags(set *pflag.FlagSet, what string) *postFlags {
	f := &postFlags{set: set}
	set.BoolVar(&f.post, "post", false, "post "+what+" to the pull request")
	set.StringVar(&f.to.Forge, "forge", "", "the `KIND` of forge: "+strings.Join(forge.Names(), ", "))
	set.StringVar(&f.to.URL, "forge-url", "", "the forge's root `URL`, as a browser shows it")
	set.StringVar(&f.to.Pull, "pull", "", "the pull request, as `OWNER/NAME#N`")
	return f
}

// request is nil without --post, which some more of the command's flags need.
func (f *postFlags) request(needing ...string) (*dossier.PostRequest, error) {
	if f.post {
		return &f.to, nil
	}
	for _, name := range append(needing, "forge", "forge-url", "pull") {
		if f.set.Changed(name) {
			return nil, argumentError{fmt.Errorf("--%s needs --post", name)}
		}
	}
	return nil, nil
}

// emitPosted prints a result, whether or not it could be posted. A dry run's text is the comments themselves.
func (a *app) emitPosted(posting *dossier.Posting, failure error, emit func() error) error {
	if posting == nil || errors.As(failure, new(*dossier.PostError)) {
		return emit()
	}
	defer a.note(report.Posted(posting))
	if !posting.Posted && (a.format == "text" || a.format == "markdown") {
		return report.Plain(report.Posting)(a.Out, posting)
	}
	return emit()
}

// verdict lets a gate decide the exit code, also when its remarks could not be posted.
func (a *app) verdict(gate, unposted error) error {
	if gate != nil && unposted != nil {
		a.note(unposted.Error())
	}
	return cmp.Or(gate, unposted)
}
