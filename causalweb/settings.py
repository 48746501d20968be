from causalweb.embedded.home import home_folder

HOME = home_folder()
DATABASES = {"default": {"ENGINE": "causalweb.embedded", "NAME": "causalweb"}}
