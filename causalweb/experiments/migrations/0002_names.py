from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("experiments", "0001_initial")]

    operations = [
        migrations.AlterModelOptions(
            name="training", options={"ordering": ["-pk"], "verbose_name": "classifier"}
        ),
        migrations.AlterModelOptions(
            name="verbcount", options={"ordering": ["-pk"], "verbose_name": "count"}
        ),
    ]
