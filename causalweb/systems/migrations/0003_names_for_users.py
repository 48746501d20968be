from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("systems", "0002_chat_models"),
    ]

    operations = [
        migrations.AlterModelOptions(
            name="reply",
            options={"verbose_name": "stored reply", "verbose_name_plural": "stored replies"},
        ),
    ]
