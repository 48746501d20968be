from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("networks", "0006_assessments")]

    operations = [
        migrations.AlterModelOptions(
            name="assessment",
            options={
                "ordering": ["published_on", "pk"],
                "verbose_name": "published result of a study",
                "verbose_name_plural": "published results of studies",
            },
        ),
    ]
