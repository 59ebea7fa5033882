/** Model-written lines. `§` stands for the secret. */
const lines = (text: string) =>
  text
    .trim()
    .split('\n')
    .map((line) => line.replaceAll('⏎', '\n'));

/** Lines in which the secret can be any words, as a password can. */
export const WITH_ANY_PASSWORD = lines(`
password=b'§'
password=u"§" user=ana
password=r#"§"#
password="""§"""
Settings(user='ana', password=SecretStr('§'), port=5432)
password=bytearray(b'§')
Config { user: "ana", password: Some("§"), port: 5432 }
Config { password: Some(Secret { inner: "§" }) }
Config {⏎    password: Some(⏎        "§",⏎    ),⏎}
password: Just "§"
password: String = "§"
Password: (string) (len=8) "§",
{User:ana Password:§ Host:db}
map[password:[§] user:[ana]]
main.Config{User:"ana", Password:"§"}
Login(user=ana, password=§, remember=true)
Login[user=ana, password=Optional[§]]
Login { User = ana, Password = §, Remember = True }
Map(user -> ana, password -> §)
#<User id: 1, password: "§", password_confirmation: "§">
#<Login:0x00 @password="§">
{"user"=>{"password"=>"§", "password_confirmation"=>"§"}}
[password] => §
["password"]=>⏎  string(8) "§"
["password":"User":private]=> string(8) "§"
a:1:{s:8:"password";s:8:"§";}
%{password: ~c"§"}
[{"password", "§"}]
{:password, "§"}
{<<"password">>,<<"§">>}
{:user "ana" :password "§"}
[('user', 'ana'), (b'password', b'§')]
user.setPassword("§")
{"password":["§","§"]}
{"password":{"old":"§","new":"§"}}
{⏎  "password":⏎    "§"⏎}
password: §
DB_PASSWORD=§
JWT_SECRET: §
SECRET_KEY_BASE=§
newPassword2=§
DB_PASSWORD_EU="§"
user[password]=§&user[name]=ana
db:⏎  password: |⏎    §⏎    §⏎  host: db
passwords:⏎- §⏎- §
<Password>§</Password>
<wsse:Password Type="urn:text">§</wsse:Password>
<password>⏎  §⏎</password>
<Password><![CDATA[§]]></Password>
<Password><Value>§</Value></Password>
<Password>§
<entry key="db.password">§</entry>
<add key="DbPassword" value="§" />
<input value="§" type="password">
<Name>DB_PASSWORD</Name><Value>§</Value>
<key>password</key><string>§</string>
{"name":"DB_PASSWORD","value":"§"}
[{"value":"80","name":"PORT"},{"value":"§","name":"DB_PASSWORD"}]
{"Name":"/prod/db/password","Type":"SecureString","Value":"§"}
{'ParameterKey': 'DBPassword', 'ParameterValue': '§'}
env:⏎  - name: DB_PASSWORD⏎    value: §⏎  - name: PORT
EnvVar{Name:DB_PASSWORD,Value:§,ValueFrom:nil,}
Content-Disposition: form-data; name="password"⏎⏎§⏎--x
Server=db;User Id=sa;Password=§;Encrypt=true
Driver={ODBC Driver 18};UID=sa;PWD={§};Encrypt=yes
jdbc:sqlserver://db:1433;user=sa;password=§;encrypt=true
cache:6380,password=§,ssl=True
amqps://app:§@mq:5671/orders
mongodb+srv://app:§@cluster.example.net/orders?w=majority
jdbc:oracle:thin:app/"§"@db:1521/orders
CREATE USER app IDENTIFIED WITH caching_sha2_password BY '§'
INSERT INTO users (name, password) VALUES ('ana', '§')
Key (password)=(§) already exists.
mysql -h db -p'§' orders
~ password = "old" -> "§"
new NetworkCredential("ana", "§")
header 'X-Api-Key' has invalid value '§'
Invalid value "§" for field password
<env-entry-name>dbPassword</env-entry-name><env-entry-value>§</env-entry-value>
\x1b[36mpassword\x1b[0m=§ \x1b[36muser\x1b[0m=ana
password.........: §
**Password:** §
<Secret><Current>§</Current></Secret>
Pair(first=password, second=§)
[name] => DB_PASSWORD⏎[value] => §
name=token password="§" value=1
ConvertTo-SecureString "§" -AsPlainText
`);

/** Lines in which the secret is known only if it has no spaces, or looks random. */
export const WITH_TOKEN = lines(`
{"Authorization":["Basic §"]}
map[Accept:[*/*] Authorization:[Bearer §]]
http.Header{"X-Api-Key":[]string{"§"}}
[Authorization:"Basic §", Accept:"*/*"]
rawHeaders: ['Host', 'shop', 'Authorization', 'Basic §']
Authorization: SSWS §
Authorization: Digest username="ana", realm="shop", response="§"
Proxy-Authorization: Basic §
HTTP_AUTHORIZATION=Basic §
{"set-cookie":["sid=§; Path=/"]}
Cookie: theme=dark; sid=§
STRIPE_KEY=§
stripe_key: §
{"mailgunKey":"§"}
Ocp-Apim-Subscription-Key: §
GITHUB_TOKEN_CI=§
api_keys=[§, §]
{"tokens":["§"]}
{"auths":{"registry":{"auth":"§"}}}
{"credentials":{"user":"ana","code":"§"}}
token=<Buffer §>
dbpass=§
command: { name: 'auth', args: [ '§' ] }
machine db login ana password §
the password for user ana is §
using API key § for billing
Endpoint=sb://bus/;SharedAccessKeyName=root;SharedAccessKey=§
AccountName=shop;AccountKey=§;EndpointSuffix=core.windows.net
jdbc:oracle:thin:app/§@//db:1521/orders
sqlplus app/§@orders
app:§@/orders
app:§@db:5432/orders
redis://§@cache:6379
db:5432:orders:app:§
CREATE USER app IDENTIFIED BY §;
sqlcmd -S db -U sa -P §
token: !secret §
<td>DB_PASSWORD</td><td>§</td>
Incorrect API key provided: §
password(String): §
Password:⏎§
postgres://app:123/§@db/orders
HTTPBasicAuth('ana', '§')
ana:§@shop.example.com
GET /reset-password/§ 404
`);

/** Lines that hold no secret, and that a diagnosis may need. */
export const WITHOUT_SECRET = lines(`
token expired at 2026-01-02T03:04:05Z
TokenExpiredError: jwt expired
JsonWebTokenError: invalid signature
failed to reset password: dial tcp 10.0.0.7:5432: connection refused
failed to refresh access_token: connection refused
error refreshing token: Post "https://auth/token": i/o timeout
password authentication failed for user "app_user2024"
getSecret: connection refused
BCryptPasswordEncoder : Empty encoded password
auth-service: connection refused
auth: connection refused
dial tcp token-service:8080: i/o timeout
POST /auth/token 500 1234ms
not authorized to perform: secretsmanager:GetSecretValue on resource: db
secret "db-credentials" not found
cache_key=user:42:a1b2c3d4 idempotency_key=8f14e45fceea167a
{"cacheKey":"a1b2c3d4e5","partitionKey":"a1b2c3d4e5","s3Key":"a1b2c3d4e5.png","key":"a1b2c3d4e5"}
null value in primary key: orders_2026
Duplicate entry 'ana' for key 'users.email'
Key (id)=(7) already exists.
order_key=orders-42 feature_key=new-checkout
prompt_tokens=1200 total_tokens: 150000 token_type=Bearer token_ttl=3600
{"tokens":{"input":1200,"output":300}}
password_min_length=12 password_changed_at=2026-01-02T03:04:05Z
DB_PASSWORD_FILE=/run/secrets/db SECRET_NAME=prod/db KMS_KEY_ID=1234abcd
at com.shop.Login.checkPassword(Base64Login.java:42)
at refreshToken (/app/auth/token.js:42:7)
Failed to refresh token:⏎    at refresh (/app/a.js:1:2)
#4 /app/VerifyCsrfToken.php(76): VerifyCsrfToken->handle(Object(Request))
[{"name":"PORT","value":"80"},{"name":"DB_PASSWORD","valueFrom":"db"},{"name":"STAGE","value":"prod"}]
usage: login <user> <password> [options]
SELECT id, password, email FROM users
INSERT INTO users (name, password) VALUES ($1, $2)
connect to postgres://db:5432 failed for ana@example.com
pull shop/api:1.2@sha256:0a1b failed
Basic authentication failed
signature: connection-refused
password=<nil> token=[] user=ana
`);
