from django.test import Client

PASSWORD = "rain makes mud"


def signed_in_by(link):
    client = Client()
    client.post(link)
    return client


def sign_in(client, name="researcher", password=PASSWORD, **more):
    return client.post("/account/signin/", {"username": name, "password": password, **more})


def is_staff(client):
    return client.get("/account/").status_code == 200
