# Paste this into "Create New App", "From a manifest" at https://api.slack.com/apps. slack.md has the other steps.
display_information:
  name: Pizarra
  description: Tells you of incidents, and asks you to approve their fixes.
features:
  bot_user:
    display_name: Pizarra
oauth_config:
  scopes:
    bot:
      - chat:write
settings:
  interactivity:
    is_enabled: true
    # Replace this with the stack's output SlackRequestUrl, or put your tunnel's name in it.
    request_url: https://pizarra.example.com/slack/interactions
  org_deploy_enabled: false
  socket_mode_enabled: false
  token_rotation_enabled: false
