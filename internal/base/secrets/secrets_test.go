package secrets

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// Secrets are put together here, so that no scanner flags this file.
const (
	plain     = "hunter" + "2secret"
	wordy     = "open" + "sesame"
	opaque    = "q8Zr3LmX" + "0vTb7KdN" + "2wYs5HfJ" + "9cPa4GeU" + "1oRi"
	githubPAT = "gh" + "p_" + opaque
	awsID     = "AK" + "IAIOSFODNN7" + "EXAMPLE"
	awsKey    = "wJalrXUtnFEMI/" + "K7MDENG/" + "bPxRfiCY" + "EXAMPLEKEY"
	begin     = "-----BEGIN RSA PRIV" + "ATE KEY-----"
	finish    = "-----END RSA PRIV" + "ATE KEY-----"
	keyLine   = "MIIE" + opaque + "+/" + "x7Qw2Er9Ty4Ui1Op6As3Df"
)

// In a case's text, § stands for the secret.
type maskCase struct{ path, text, secret string }

func maskCases() []maskCase {
	var all []maskCase
	add := func(path, secret string, texts ...string) {
		for _, text := range texts {
			all = append(all, maskCase{path, text, secret})
		}
	}
	for _, secret := range []string{plain, wordy, "p@ss/w0rd!"} {
		add(".env.local", secret, "DB_PASSWORD=§", "export API_TOKEN='§'", "STRIPE_KEY=§ # live", "# SMTP_PASS=§", "PGPASSWORD=\"§\"")
		add("config.yml", secret, "db:\n  password: §\n  port: 5432", "db: {user: app, password: §}", "secret_key_base: &base §",
			"environment:\n  - MYSQL_ROOT_PASSWORD=§", `  - "DB_PASSWORD=§"`, "password: ${DB_PASSWORD:-§}",
			"- name: DB_PASSWORD\n  value: §", "password: |\n  §\n\n  §\nuser: app", "password: § # gitleaks:allow",
			"data:\n  anything: §\n  file: |\n    §\nkind: Secret\n---\nkind: ConfigMap\ndata:\n  colour: blue")
		add("appsettings.json", secret, `{"user": "app", "apiKey": "§"}`, `"Db": "Server=db;User Id=sa;Password=§;"`,
			`{"name": "API_TOKEN", "value": "§"}`, `"body": "{\"password\":\"§\"}"`)
		add("a.toml", secret, `client-secret = "§"`, "password = '''\n§\n'''")
		add("a.ini", secret, "[db]\npasswd = §")
		add("app.properties", secret, "spring.datasource.password=§")
		add("settings.xml", secret, "<password>§</password>", `<add key="DbPassword" value="§" />`, `<db user="a" password="§"/>`)
		add("redis.conf", secret, "requirepass §")
		add("Dockerfile", secret, "ENV DB_PASSWORD §", "ENV A=1 DB_PASSWORD=§ B=2")
		add("run.sh", secret, "mysql --password=§ app", `curl -H "Authorization: Bearer §" host`, "psql postgres://app:§@db:5432/app")
		add("a.go", secret, `password := "§"`, "var apiToken string = `§`", `Config{Secret: []byte("§")}`, `if u.Password == "§" {`,
			`r.Header.Set("Authorization", "Basic §")`, `dsn := "app:§@tcp(db)/app"`, `dsn := "host=db password=§ port=1"`)
		add("a.py", secret, `SECRET_KEY: str = '§'`, `app.config["SECRET_KEY"] = b"§"`, `os.getenv("DB_PASSWORD", "§")`,
			`connect(user="a", password="§")`, "API_KEY = (\n    \"§\"\n)")
		add("node_modules/a/a.ts", secret, `const secret = process.env.SECRET || '§'`, "const accessToken =\n  '§'")
		add("A.java", secret, `source.setPassword("§");`)
		add("a.c", secret, `#define WIFI_PASSWORD "§"`, `char password[] = "§";`)
		add("README.md", secret, "    password: §", "Use redis://:§@cache.")
	}
	for _, secret := range []string{plain, wordy} {
		add("run.sh", secret, "mysqldump -h db \\\n  -p§ app", "helm registry login host -u a -p '§'", "sshpass -p § ssh host", "redis-cli -a § ping",
			"sqlcmd -S db -P §", "ldapsearch -x -w § uid=a", "smbclient //a/b -U app%§", "htpasswd -bc users app §", "echo root:§ | sudo chpasswd",
			"echo § | docker login --password-stdin", "keytool -list -storepass §", "sqlplus app/§@db")
		add("pod.yml", secret, "- value: '§'\n  name: API_TOKEN\n- value: blue\n  name: COLOUR", "args:\n- --db-password\n- \"§\"\n- --quiet")
		add("beans.xml", secret, `<entry value="§" key="mail.password"/>`, "<key>Password</key>\n<string>§</string>",
			"<value>§</value>\n<name>password</name>", `<secret kind="plain"><![CDATA[§]]></secret>`, `<item name="api_token">§</item>`)
		add("mail.properties", secret, "mail.password=\\\n  §")
		add("home/.pgpass", secret, "*:*:*:app:§")
		add("vars.tf", secret, "variable \"password\" {\n  type = string\n  default = \"§\"\n}")
		add("a.sql", secret, "ALTER USER a IDENTIFIED WITH caching_sha2_password BY '§';")
		add("B.java", secret, `User.builder().password("§")`, `new PasswordAuthentication(user(), "§".toCharArray())`,
			`run("UPDATE t SET password='§' WHERE id=" + id);`)
		add("A.cs", secret, `string Secret { get; init; } = "§";`, "new NetworkCredential(\n  user,\n  \"§\"\n)")
		add("b.py", secret, `post(url, auth=(user, '§'))`, `run(["sshpass", "-p", "§"])`)
	}
	add("c.py", plain, `add_option("--password", default="§")`, `user, password = "a", "§"`, `setopt(h, OPT_PASSWORD, "§")`)
	add("c.go", opaque, `token := sign(claims, []byte("§"))`, `aes.NewCipher([]byte("§"))`)
	add("c.sh", opaque, "tool config set api_token §")
	add("c.xml", plain, `<a:Password a:kind="text">§</a:Password>`, `<meta a:name="API_KEY" a:value="§"/>`)
	add("b.toml", plain, "tokens = [\n  '§',\n  '§',\n]")
	add("b.yml", plain, "api_keys:\n  - §\n  - §", "password: ask for § at the desk")
	add("i18n/de.yml", plain, "api_token: §")
	add("a.http", opaque, "Cookie: a=b; JSESSIONID=§; c=d", "GET /f?sp=r&sig=§")
	add("a.js", "keyboard cat", "session({secret: '§'})")
	add(".env", "my-super-secret-key", "JWT_SECRET=§")
	add("", plain, "Rotate the password: § was leaked.", "send Bearer § with it")
	add("a_test.go", plain, "const config = `\npassword: §\n`")
	add("a.yml", "correct horse battery", "passphrase: §")
	add("a.json", "123456", `{"password": §}`)
	add("credentials", awsID, "aws_access_key_id = §")
	add("credentials", awsKey, "aws_secret_access_key = §")
	add("yarn.lock", opaque, `resolved "https://§@example.com/a.tgz"`)
	add("keys.json", opaque+"a1B2c3D", `{"kty": "EC", "d": "§"}`)
	add("kubeconfig.yaml", strings.Repeat(opaque, 200), "client-key-data: §")
	add("vendor/github.com/a/a.go", githubPAT, "// § gitleaks:allow", strings.Repeat("x=1;", 5000)+`f("§");`+strings.Repeat("y=2;", 5000))
	add("a.md", "gh"+"p_"+strings.Repeat("a", 36), "a made-up §")
	add("id_rsa", keyLine, begin+"\n§\n§\n"+finish, begin+"\n§\n§", begin+"\nProc-Type: 4,ENCRYPTED\n\n§\n"+finish)
	add("a.yml", keyLine, "private_key: |\n  "+begin+"\n"+strings.Repeat("  §\n", 30)+"  "+finish+"\nuser: app")
	add("a.json", keyLine+`\n`+keyLine, `{"private_key": "`+begin+`\n§\n`+finish+`\n", "id": 1}`)
	add("A.java", keyLine, `String k = "`+begin+`\n" +`+"\n"+`  "§\n" +`+"\n"+`  "`+finish+`";`)
	return all
}

func (c maskCase) with(secret string) string { return strings.ReplaceAll(c.text, "§", secret) }

func TestMasksSecrets(t *testing.T) {
	for _, c := range maskCases() {
		for _, lineEnd := range []string{"\n", "\r\n"} {
			saved := func(text string) string { return strings.ReplaceAll(text+"\n", "\n", lineEnd) }
			want := saved(c.with(masked))
			if got := Mask(c.path, saved(c.with(c.secret))); got != want {
				t.Errorf("%s with %.20s:\n got %.200q\nwant %.200q", c.path, c.secret, got, want)
			}
			if again := Mask(c.path, want); again != want {
				t.Errorf("%s: masking twice gives %.200q", c.path, again)
			}
		}
	}
}

func ordinary() map[string][]string {
	return map[string][]string{
		"a.py": {
			`password = form["password"]`, `password: str = None`, `def f(password: str, token: Token) -> "User":`,
			`fields = ["password", "email"]`, `f(password=given, rev="a1b2c3d4")`, `f(g(password), "a1b2c3d4")`, `password = ""`, `token = f"{prefix}"`, `getpass("Password: ") + other("x")`,
			`ACCESS_TOKEN = "access_token"`, `password_field = "user_pw"`, `check(password=password2)`, `url = f"db://{user}:{pw}@{host}"`,
			"class Token:\n    \"\"\"A word.\"\"\"", "if not token:\n    \"nothing\"",
		},
		"a.go": {
			`token := next()`, `key := "float64-slice"`, `url := "?token=" + token + "&a=b"`, `Sprintf("password=%s", p)`,
			"Password string `json:\"password\"`", `privateKey = ed25519.PrivateKey`, `token = "+"`, `errBadToken = "bad token"`,
			`if HasPrefix(s, "` + begin + `") {` + "\n\treturn true\n}", `Sprintf("%s:%s@tcp(%s)", a, b, c)`, `sum := s.sha256OfEverythingSoFar()`,
		},
		"a.ts": {
			`typeof password === 'string'`, `password: string;`, `credentials: 'include',`, "Authorization: `Bearer ${token}`,",
			`const t = ok ? token : 'missing'`, `{ password: 'Password is required' }`, `fetch('http://localhost:8080/@scope/a')`,
			`Authorization: 'Bearer ' + token,`,
		},
		"ci.yml": {
			"key: name", "password: ${DB_PASSWORD}", "secret: ${{ secrets.X }}", "token: $TOKEN", "id-token: write", "password:", "secrets: inherit",
			"persist-credentials: false", "password_file: /run/secrets/db", "secretName: db-2024", "password: !vault |", "password: *shared",
			`password: "{{ db_password }}"`, "password: <your password>", "max_tokens: 4096", "password:\n  type: string",
			"url: postgres://app:${PASSWORD}@db/app", "kind: ConfigMap\ndata:\n  colour: blue", "key: ${{ runner.os }}-go-v2",
			"password: ${DB_PASSWORD:?must be set}",
		},
		"Query.java": {
			`q = "WHERE password='" + password + "' AND a=1";`, `q = "WHERE token=\"" + token2 + "\"";`, `q = "WHERE password=:password";`,
			`q = "SET password='" + hash(p, "md5") + "'";`, `  + "AND password = '" + form.get("pw") + "'"`, `run("mysql -p" + password + " db");`,
			`run("docker login -p " + password + " host");`, `login(user, password)`, `readPassword("Enter it")`, `getCredential("mail", "app")`,
		},
		"flags.go":  {"\tLINK_KEY = 0x2000", "\tADD_ENCRYPTION_KEY = 0xc0a17702", "\tGETTOKEN = -0x3e91a6b4"},
		"query.php": {`$q = "WHERE password='".$pw."'";`, `$q = "WHERE password='$_POST[pw]'";`, `$q = 'WHERE token="' . $t . '"';`},
		"names.js": {
			`CHANGE_PASSWORD = "user/CHANGE_PASSWORD"`, `{ newPassword: "NewPasswordPage" }`, `token = "X-CSRF-Token"`, `{ password: "DB_PASSWORD" }`,
			`{ password: "auth.password" }`, `VAR_KEY = "tls:x509:share"`, `{ token: "renew it and exit" }`, `{ password: "Пароль" }`,
			`{ password: ["required", "min:8"] }`, `secret = "whsec_" + random()`, `clientSecretKey = "client_secret"`,
			`RUBY2_KEY = "ruby2_keywords"`, `{ token: "comment" }`,
		},
		"rules.yml": {
			"- Password: hashed with argon2id", "- Token: rotates daily", "- Password: hashed", "passwordSecret: db-login", "kind: Secret\ndata:\n  id: # set it here", "password: at least 12 characters", "secret: >\n  Must not be shared.",
			"existingSecret: shop-db-2024", "secret: ingress-tls", "password: Mot de passe", "- name: A\n  value: b\n- name: TOKEN\n  valueFrom: {}",
		},
		"src/lang/sv.json":       {`"apiKey": "API-nyckel"`, `"password": "lösenord"`, `"token": "OAuth2-Token"`, `"authToken": "360messenger nyckel"`},
		"lang/bar.json":          {`"smsPassword": "SMS-Passwort"`},
		"messages_tr.properties": {"login.password=Sifre"},
		"tools.sh": {
			"mysql -u app -p app_2024", `mysql -e "SET password='"$PW"'"`, "PASSWORD=$OLD$SALT", "docker run -p 80:80 mysql", "mkdir -p a1b2c3d4", `sshpass -p "$PASS" ssh -p 2222 host`,
			"docker login host && mkdir -p out2024", `echo "$TOKEN" | docker login --password-stdin`,
		},
		".env":         {"PASSWORD=\nUSER=app", "TOKEN_TTL=3600", "PUBLIC_KEY_PATH=./a.pem"},
		"run.sh":       {`TOKEN=$(cat file)`, `password="$1"`, `curl -u "${user}:${token}" host`, "docker login --password-stdin"},
		"package.json": {`"jsonwebtoken": "^9.0.2",`},
		"go.sum":       {"golang.org/x/oauth2 v0.1.0 h1:" + opaque + "a1B2c3D="},
		"README.md":    {"The token: a word of the input.", "Send a Bearer token.", "**Password:** 12-character minimum", "Token: short-lived", "password: <secret>", "git@example.com:a/b.git"},
	}
}

func TestLeavesOrdinaryText(t *testing.T) {
	for path, texts := range ordinary() {
		for _, text := range texts {
			if got := Mask(path, text); got != text {
				t.Errorf("%s: %q became %q", path, text, got)
			}
		}
	}
}

func TestFind(t *testing.T) {
	text := strings.Join([]string{"a: 1", "password: " + plain, "token: " + githubPAT, "id: " + awsID, begin, keyLine, keyLine, finish}, "\n")
	want := []Finding{{2, assignmentRule, false, false}, {3, "github-pat", true, false}, {4, "aws-access-token", false, false}, {6, keyBlockRule, true, false}}
	if got := Find("a.yml", text); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestStockValuesAreNoEvidence(t *testing.T) {
	for value, want := range map[string]bool{"changeme": true, "postgres": true, "your-key-here": true, wordy: false, plain: false} {
		if got := Find(".env", "DB_PASSWORD="+value); len(got) != 1 || got[0].Stock != want {
			t.Errorf("%s: got %v", value, got)
		}
	}
}

func TestAnyRangeOfLinesIsMaskedAsInTheWholeFile(t *testing.T) {
	files := map[string][]string{"long.yml": {
		"password: |\n" + strings.Repeat("  "+wordy+" again\n", 30) + "---\ndata:\n" + strings.Repeat("  a: "+wordy+"\n", 30) + "kind: Secret",
	}}
	for _, c := range maskCases() {
		files[c.path] = append(files[c.path], c.with(c.secret), "---")
	}
	for path, parts := range files {
		text := strings.Join(parts, "\n")
		lines, want := strings.Split(text, "\n"), strings.Split(Mask(path, text), "\n")
		for from := 1; from <= len(lines); from++ {
			to := min(from+from%3, len(lines))
			if got := MaskLines(path, lines, from, to); !slices.Equal(got, want[from-1:to]) {
				t.Errorf("%s:%d-%d: got %.80q, want %.80q", path, from, to, got, want[from-1:to])
			}
		}
		if strings.Join(lines, "\n") != text {
			t.Errorf("%s: the caller's lines changed", path)
		}
	}
}

func TestRangesAreClipped(t *testing.T) {
	lines := []string{"a", "b"}
	if got := MaskLines("a", lines, 0, 9); !slices.Equal(got, lines) {
		t.Errorf("got %q", got)
	}
	if got := MaskLines("a", lines, 3, 4); len(got) != 0 {
		t.Errorf("got %q", got)
	}
}

// A quadratic scan would not finish these.
func TestLongLines(t *testing.T) {
	for _, unit := range []string{"key", "${password:", "a_key=", `token="`, "://a:", begin, "<secret>", "mysql -", "login(a,", "name: token "} {
		text := strings.Repeat(unit, 100_000/len(unit)) + " " + githubPAT
		if strings.Contains(Mask("a.yml", text), githubPAT) {
			t.Errorf("the token after many %q is not masked", unit)
		}
	}
}

func keepsLines(t *testing.T, text string) {
	t.Helper()
	lines := strings.Split(text, "\n")
	for _, path := range []string{"", "a.go", "a.yml", "a.sh", ".env"} {
		if got := Mask(path, text); strings.Count(got, "\n") != len(lines)-1 {
			t.Fatalf("%s: %q became %q", path, text, got)
		}
		if got := MaskLines(path, lines, len(lines), len(lines)); len(got) != 1 {
			t.Fatalf("%s: the last line of %q became %q", path, text, got)
		}
	}
}

func TestSplicedTextKeepsItsLines(t *testing.T) {
	random, cases := rand.New(rand.NewPCG(3, 4)), maskCases()
	for range 5000 {
		var text strings.Builder
		for range 1 + random.IntN(4) {
			whole := cases[random.IntN(len(cases))].with(plain)
			whole = whole[:min(len(whole), 120)]
			text.WriteString(whole[random.IntN(len(whole)/4+1)*random.IntN(2) : len(whole)/4+random.IntN(len(whole)-len(whole)/4+1)])
			text.WriteString([]string{"", "\n", "\r\n", " ", `\`}[random.IntN(5)])
		}
		keepsLines(t, text.String())
	}
}

func FuzzMask(f *testing.F) {
	for _, c := range maskCases() {
		if c.secret == plain || c.secret == keyLine {
			f.Add(c.with(c.secret))
		}
	}
	f.Fuzz(keepsLines)
}

func BenchmarkMask(b *testing.B) {
	text := strings.Repeat(strings.Join(ordinary()["a.go"], "\n")+"\n", 100)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		Mask("a.go", text)
	}
}
