//! False keys are put together at run time, so that no scanner takes this file for a leak.

use super::*;

/// Letters and digits that look random.
fn noise(length: usize) -> String {
    "q7Lw2Vd9Rk4Tn8Zb3Hc6Mj1Xf5Ps0Yg".chars().cycle().take(length).collect()
}

fn found(text: &str) -> Vec<&str> {
    secrets(text).into_iter().map(|range| &text[range]).collect()
}

/// Each line of `places` has a `§` where the secret stands, and `⏎` for a line's end. Just the secret must be found.
fn assert_found(places: &str, values: &[String]) {
    let mut faults = Vec::new();
    for place in places.lines() {
        for value in values {
            let text = place.trim_start().replace('⏎', "\n").replace('§', value);
            if found(&text) != [value] {
                faults.push(format!("{text:?} gives {:?}", found(&text)));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn keys_are_known_by_their_prefixes() {
    let prefixes = ["sk-proj-", "sk-ant-api03-", "ghp_", "glpat-", "AIza", "xoxb-1234567890-", "hf_", "hvs.", "SG.a."];
    let mut keys = prefixes.map(|prefix| prefix.to_owned() + &noise(36)).to_vec();
    keys.extend([format!("AKIA{}", noise(16).to_uppercase()), format!("eyJ{0}.eyJ{0}.{0}", noise(24))]);
    assert_found("Use §.\n\x1b[32m§\x1b[0m\n\"a\\n§\"\nq=a%20§&b\n这是§吗", &keys);
}

#[test]
fn a_key_is_known_by_its_name_however_it_is_given() {
    let places = r#"os.environ["API_KEY"] = "§"
        API_KEY: Optional[str] = "§"
        const TOKEN: &'static str = "§";
        var authToken string = "§"
        AZURE_OPENAI_KEY=§
        secret_key_base: §
        {"client_secret": "§"}
        {\"refresh_token\":\"§\"}
        'secret' => '§',
        apiKey: process.env.KEY || '§',
        os.getenv("SECRET_KEY", "§")
        jwtKey := []byte("§")
        const API_KEY =⏎  "§";
        client_secret: >-⏎  §
        <add key="ApiKey" value="§" />
        {"name": "API_TOKEN", "value": "§"}
        tool --token § run
        gh secret set NPM_TOKEN --body "§"
        <key>APIKey</key>⏎<string>§</string>
        API Key (production): §
        https://§@example.org/a.git
        ENV APP_SECRET §
        ?access_token=§&a=1
        ?key=§
        AccountKey=§;EndpointSuffix=core
        curl -H "X-Api-Key: §" host
        Authorization: Bearer §
        "Authorization": "Basic §"
        Cookie: a=b; connect.sid=§; c=d
        - **API key**: `§`
        Here is my key:⏎⏎```⏎§⏎```
        The token is §, I think."#;
    assert_found(places, &[noise(20), noise(43) + "=", "9fceb02d0ae598e95dc970b74767f193".to_owned()]);
}

#[test]
fn a_password_is_known_by_its_name_or_its_place() {
    let places = r#"DB_PASSWORD=§
        DB\_PASSWORD=§
        PGPASSWORD=§ psql
        12→SMTP_PASS=§
        password: §
        password = "§"
        if (password === '§') {
        #define WIFI_PASSWORD "§"
        password: str = Field(default="§")
        jwt.sign({ id }, '§')
        ds.setPassword("§");
        page.getByRole('textbox', { name: 'Password' }).fill('§');
        page.fill('input[name="password"]', '§')
        driver.find_element(By.ID, "password").send_keys("§")
        password_input.send_keys("§")
        cy.get('#password').type('§{enter}')
        cy.get('[data-cy=password]')⏎  .clear()⏎  .type('§')
        page.fill(⏎  '#password',⏎  '§'⏎)
        userEvent.type(screen.getByLabelText(/password/i), '§')
        fill_in 'Password', with: '§'
        page.getByLabel('Password')⏎  .fill('§')
        document.querySelector('#password').value = '§'
        sed -i -E 's/^(DB_PASSWORD=).*/\1§/' .env
        sed -i '/^DB_PASSWORD/s/=.*/=§/' .env
        sed -i 's/__DB_PASSWORD__/§/g' app.yml
        sed -i 's/^DB_PASSWORD=.*/DB_PASSWORD=§/' .env
        sed -i "s|password: TODO|password: §|g" app.yml
        - name: DB_PASSWORD⏎  value: §
        7→- name: DB_PASSWORD⏎8→  value: "§"
        <password>§</password>
        Server=db;Password=§;User Id=sa
        DB_PASSWORD=${DB_PASSWORD:-§}
        CREATE USER ann WITH PASSWORD '§';
        ALTER USER a IDENTIFIED BY '§';
        docker login --password §
        docker login -u ann -p §
        mysql -u root -p§ shop
        curl -u ann:§ host
        echo '§' | sudo -S ls
        get(url, auth=("ann", "§"))
        new mysqli("db", "root", "§", "shop");
        postgres://ann:§@db/shop
        | Password | § |
        **Password:** §
        Log in with admin / §
        The password for the shop is §.
        密码：§"#;
    let chosen = [
        ("Maple", "1234!"),
        ("Top", "Secret99!"),
        ("Maple", ".Tree77"),
        ("Xk7&", "pQ9zR"),
        ("hunter", "2"),
        ("Your", "Mom77"),
        ("Maple", "@77"),
    ];
    assert_found(places, &chosen.map(|(start, end)| start.to_owned() + end));
    assert_found(
        "DB_PASSWORD=§\npassword = '§'",
        &["sunshine".to_owned(), format!("Xk7({}", noise(9)), "804172".to_owned()],
    );
    assert_found("page.fill('#password', '§')", &["804172".to_owned()]);
    assert_found("passphrase: \"§\"", &[["correct", "horse", "battery", "staple"].join(" ")]);
}

#[test]
fn a_private_key_goes_whole_whatever_starts_its_lines_and_wherever_it_is_cut_off() {
    let [begin, end] = ["BEGIN", "END"].map(|edge| format!("-----{edge} RSA {} KEY-----", "PRIVATE"));
    let line = noise(64);
    for gap in ["\n", "\r\n", "\\n", " ", "\n    12→", "\n12\t", "\n-", "\n> ", "\nkeys/a.pem:3:", "\\n\" +\n  \""] {
        let keys = [
            [&begin, &line, &line, "Qw==", &end].join(gap),
            [&*begin, &line, &line].join(gap),
            [&*line, &line, &end].join(gap),
        ];
        assert_found("A⏎§⏎B", &keys);
    }
    assert!(found(&format!("It starts with {begin}\nMIIEvQIBADANBgkq...\n{end}")).is_empty());
}

#[test]
fn placeholders_hashes_ids_and_code_are_no_secrets() {
    let harmless = r#"commit 9fceb02d0ae598e95dc970b74767f19372d61af8, id 123e4567-e89b-12d3-a456-426614174000
        api_key = os.environ["API_KEY"]; password = input("Password: "); token = self.tokens2
        OPENAI_API_KEY=sk-your-openai-api-key-here sk-xxxxxxxxxxxxxxxxxxxxxxxx sk-1234567890abcdef1234567890
        postgres://user:password@localhost mysql://root:${DB_PASS}@db http://localhost:8080/a@b
        password: string, max_tokens: 4096, primary_key=True, key: "9fceb02d0ae598e95dc9"
        {"password": "string"} {"password": "Passwort"} {"password": "Password is required"}
        first_pass = "forward"; password = "mysecretpassword"; PASSWORD=changeme PASSWORD=password123
        DB_PASSWORD=<your password> DB_PASSWORD=$DB_PASS2 DB_PASSWORD=$(cat a1) PWD=/home/ann2/shop
        password = hash(pw1); password = config.db2; password = newPassword2; secret: Option<[u8; 32]>
        getpass("Passphrase: ").encode('utf-8'); "password="+pw2+"&a"; ["password", "email"]
        DB_PASSWORD=
        DB_PORT=5432
        password:
          oauth2x: true
        --- PASS: TestLines/10KB_line (0.00s)
        The password is required. The secret is HS256, the password is 8-character, and the key is 256-bit.
        password_hash = "§"; public_key = "§"; nextPageToken=§
        docker login host && docker run -p 8080:80 -u 1000:1000 a; mysql -u root -p shop2
        Authorization: Bearer YOUR_ACCESS_TOKEN_HERE"#;
    assert_eq!(found(&harmless.replace('§', &noise(20))), [""; 0]);
}

#[test]
fn a_member_of_an_object_is_judged_by_its_name() {
    assert!(is_secret_value("password", "hunter2") && is_secret_value("X-Api-Key", &noise(20)));
    assert!(!is_secret_value("password", "${PASSWORD}") && !is_secret_value("id", &noise(20)));
    assert!(!is_secret_value("key", "ArrowDown") && !is_secret_value("token", &format!("a {}", noise(20))));
}

#[test]
fn addresses_are_told_from_packages_files_and_code() {
    let text = "zoë.a@mail.example.org, b\\_c@163.com(work) git@github.com:ann/shop logo@2x.png react@18.2.0-rc.beta \
                a@b.T.dot(c) getty@tty1.service";
    let addresses: Vec<_> = emails(text).into_iter().map(|range| &text[range]).collect();
    assert_eq!(addresses, ["zoë.a@mail.example.org", "b\\_c@163.com"]);
}

#[test]
fn any_mixture_of_marks_gives_ranges_in_order_and_on_whole_characters() {
    let key = noise(24);
    let bits = [
        "password", "key", "密码", "contrase", "ñ", "\\", "_", "=", ": ", "\"", "'", "“", "`", "**", "(", ",", "\n",
        " ", "é", "://a:", "@", "sk-", &key,
    ];
    let mut state = 1_u64;
    let mut bit = || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        bits[(state >> 33) as usize % bits.len()]
    };
    for _ in 0..3000 {
        let text: String = (0..12).map(|_| bit()).collect();
        let ranges = secrets(&text);
        assert!(ranges.iter().all(|range| text.get(range.clone()).is_some_and(|it| !it.is_empty())), "{text:?}");
        assert!(ranges.is_sorted_by(|a, b| a.end <= b.start), "{text:?}");
    }
}
